package dev.sluice.arbitration;

import static dev.sluice.arbitration.Hoard.MIB;
import static dev.sluice.arbitration.Hoard.await;
import static dev.sluice.arbitration.Hoard.awaitBlocked;
import static dev.sluice.arbitration.Hoard.stubborn;
import static dev.sluice.arbitration.LimitedEngine.options;
import static dev.sluice.arbitration.LimitedEngine.outcome;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.fixture.TestEngine.assertFails;
import static dev.sluice.operator.BlockingReason.MEMORY;
import static dev.sluice.task.TaskState.FAILED;
import static dev.sluice.task.TaskState.FINISHED;
import static dev.sluice.task.TaskState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.task.Task;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who waits and who fails when nothing can be spilled. */
class LastResortTest {
    @RegisterExtension
    final LimitedEngine engine = new LimitedEngine(Duration.ofDays(1));

    @RegisterExtension
    final LimitedEngine impatient = new LimitedEngine(Duration.ofMillis(1));

    private final CompletableFuture<Void> go = new CompletableFuture<>();

    @Test
    void stateThatCannotSpillMayUseTheWholeLimit() throws Exception {
        assertThat(outcome(engine.start(stubborn().takes(64)))).isEqualTo(FINISHED);
    }

    @Test
    void theErrorNamesTheQueryTheOperatorTheAmountsAndTheHolders() throws Exception {
        Task task = engine.start(stubborn().takes(9), options().label("report").memoryLimit(8 * MIB));

        assertThat(outcome(task)).isEqualTo(FAILED);
        assertThat(task.error().orElseThrow())
                .hasMessageContainingAll(
                        "MEMORY_LIMIT",
                        "Reader of #1 Source[test] in task 1 \"report\" needs 1 MiB more",
                        "has used 8 MiB of its 8 MiB",
                        "#1 Source[test]: 8 MiB");
    }

    @Test
    void aWaitingQueryHoldsNoThreadAndGoesOnWhenTheHolderEnds() throws Exception {
        engine.startAndPark(stubborn().takes(40).awaits(go), options());
        Hoard hungry = stubborn().takes(40);
        Task waiting = engine.start(hungry);
        await(() -> hungry.mebibytesTaken.get() == 24);
        awaitBlocked(waiting, MEMORY);

        go.complete(null);

        assertThat(outcome(waiting)).isEqualTo(FINISHED);
    }

    @Test
    void aQueryAtItsLimitWaitsForItsPausedTask() throws Exception {
        var shared = options().queryId("q").memoryLimit(8 * MIB);
        Task paused = engine.startAndPark(stubborn().takes(5).awaits(go), shared);
        assertThat(paused.pause().get()).isTrue();
        go.complete(null);
        Hoard hungry = stubborn().takes(5);
        Task waiting = engine.start(hungry, shared);
        await(() -> hungry.mebibytesTaken.get() == 3);
        awaitBlocked(waiting, MEMORY);

        paused.resume();

        assertThat(outcome(waiting)).isEqualTo(FINISHED);
    }

    @Test
    void aQueryThatIsCancelledWhileItWaitsLeavesNoReservation() throws Exception {
        engine.startAndPark(stubborn().takes(64).awaits(go), options());
        Task waiting = engine.start(stubborn().takes(1));
        awaitBlocked(waiting, MEMORY);

        waiting.close();

        assertThat(engine.engine().memory().usedBytes()).isEqualTo(64 * MIB);
    }

    @Test
    void ofTwoQueriesThatEachNeedWhatTheOtherHoldsTheLargerFailsAtOnce() throws Exception {
        Task large = engine.startAndPark(stubborn().takes(44).awaits(go).takes(19), options());
        Task small = engine.startAndPark(stubborn().takes(20).awaits(go).takes(20), options());

        go.complete(null);

        assertThat(outcome(small)).isEqualTo(FINISHED);
        assertThat(outcome(large)).isEqualTo(FAILED);
        assertThat(large.error().orElseThrow().code()).isEqualTo(MEMORY_LIMIT);
    }

    @Test
    void aLowerPriorityFailsBeforeALargerSize() throws Exception {
        Task large = engine.startAndPark(
                stubborn().takes(44).awaits(go).takes(19), options().priority(1));
        Task small = engine.startAndPark(
                stubborn().takes(20).awaits(go).takes(20), options().label("batch"));

        go.complete(null);

        assertThat(outcome(large)).isEqualTo(FINISHED);
        assertThat(outcome(small)).isEqualTo(FAILED);
        assertThat(small.error().orElseThrow()).hasMessageContaining("\"batch\" was failed to make room");
    }

    @Test
    void ofTwoSerialTasksThatOneThreadStepsTheIdleHolderFailsWhenPatienceEnds() {
        try (Task idle =
                        impatient.engine().newTask(stubborn().takes(50).gives(3).plan());
                Task stepped =
                        impatient.engine().newTask(stubborn().takes(30).gives(1).plan())) {
            idle.next().close();

            assertThat(stepped.toRows()).hasSize(1);
            assertFails(MEMORY_LIMIT, idle::next);
        }
    }

    @Test
    void nobodyElseIsFailedForAQueryThatCouldNeverFit() throws Exception {
        Task bystander = impatient.startAndPark(stubborn().takes(30).awaits(go), options());
        Task greedy = impatient.engine().newTask(Nodes.source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                return context.reserve(65 * MIB) ? super.getOutput() : null;
            }
        }));

        assertFails(MEMORY_LIMIT, greedy::toRows);
        assertThat(bystander.state()).isEqualTo(RUNNING);
    }

    @Test
    void memoryThatTheHostFreesByClosingABatchEndsAWait() throws Exception {
        Batch kept;
        try (Task task = engine.engine().newTask(Nodes.source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                given++;
                return Nodes.batch(context.memory(), new long[1 << 16]);
            }
        }))) {
            kept = task.next();
        }
        Hoard hungry = stubborn().takes(64);
        Task waiting = engine.start(hungry);
        await(() -> hungry.mebibytesTaken.get() == 63);
        awaitBlocked(waiting, MEMORY);

        kept.close();

        assertThat(outcome(waiting)).isEqualTo(FINISHED);
    }
}
