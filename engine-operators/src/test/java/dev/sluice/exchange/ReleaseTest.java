package dev.sluice.exchange;

import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.Numbers;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A producer finishes when its last destination is released, whatever its drivers wait for. */
class ReleaseTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aSourceThatNeverAnswers() {
        finishesOnRelease(numbers(3, Numbers.Then.STALL));
    }

    @Test
    void splitsThatNeverCome() {
        finishesOnRelease(PlanBuilder.exchange(Numbers.TYPE, "in"));
    }

    @Test
    void aPeerThatLeavesWithoutMeetingTheOthers() {
        Task producer = cluster.newProducer(
                "a", numbers(0).aggregate(List.of("n"), count()).partitionedOutput(1));
        producer.start(2);
        cluster.beforeCall = () -> {
            if (producer.stats().blockedDrivers() == 1) {
                cluster.buffers.release("a", 0);
            }
        };

        cluster.runUntilIdle();

        assertThat(producer.completion()).isCompletedWithValue(TaskState.FINISHED);
    }

    private void finishesOnRelease(PlanBuilder source) {
        Task producer = cluster.produce("a", source.broadcastOutput(2), 2);
        cluster.buffers.release("a", 0);
        cluster.runUntilIdle();
        assertThat(producer.state()).isEqualTo(TaskState.RUNNING);

        cluster.buffers.release("a", 1);
        cluster.runUntilIdle();

        assertThat(producer.completion()).isCompletedWithValue(TaskState.FINISHED);
    }
}
