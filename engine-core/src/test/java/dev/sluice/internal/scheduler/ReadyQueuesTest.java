package dev.sluice.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadyQueuesTest {
    private static final Job SHORT = new Aged(0);
    private static final Job MIDDLING = new Aged(100_000_000);
    private static final Job LONG = new Aged(10_000_000_000L);

    private final ReadyQueues ready = new ReadyQueues();

    private record Aged(long taskNanos) implements Job {
        @Override
        public boolean runSlice() {
            return true;
        }

        @Override
        public void reject(Throwable cause) {}
    }

    @Test
    void aShortTaskThatArrivesGetsEveryTurnForAWhile() {
        ready.add(LONG);
        run(100);

        ready.add(SHORT);

        assertThat(run(5)).containsOnly(SHORT);
    }

    @Test
    void aFloodOfShortTasksLeavesLongerOnesTheirShare() {
        List.of(SHORT, MIDDLING, LONG).forEach(ready::add);

        List<Job> turns = run(900);

        assertThat(Collections.frequency(turns, MIDDLING)).isBetween(150, 200);
        assertThat(Collections.frequency(turns, LONG)).isBetween(90, 110);
    }

    private List<Job> run(int slices) {
        List<Job> turns = new ArrayList<>();
        for (int i = 0; i < slices; i++) {
            turns.add(ready.poll());
            ready.ran(Job.SLICE_NANOS);
            ready.add(turns.get(i));
        }
        return turns;
    }
}
