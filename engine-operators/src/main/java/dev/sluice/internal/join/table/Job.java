package dev.sluice.internal.join.table;

import dev.sluice.internal.memory.Memory;
import java.util.function.IntConsumer;

/** A piece of a table's construction, which one driver does a bounded step at a time. */
@FunctionalInterface
public interface Job {
    /** The most bytes that one step writes in bulk. */
    int STEP_BYTES = 1 << 20;

    /** Does a step; returns true if it was the last. */
    boolean step();

    /** A job of one step. */
    static Job once(Runnable work) {
        return repeat(1, step -> work.run());
    }

    /** A job of {@code steps} steps, numbered from 0. */
    static Job repeat(int steps, IntConsumer step) {
        return new Job() {
            private int next;

            @Override
            public boolean step() {
                if (next < steps) {
                    step.accept(next++);
                }
                return next == steps;
            }
        };
    }

    /** A job that sets every byte of a run. */
    static Job fill(long address, long bytes, byte value) {
        return repeat((int) ((bytes + STEP_BYTES - 1) / STEP_BYTES), step -> {
            long from = (long) step * STEP_BYTES;
            Memory.fill(address + from, Math.min(STEP_BYTES, bytes - from), value);
        });
    }

    /** Does all the steps that are left. */
    default void finish() {
        boolean done;
        do {
            done = step();
        } while (!done);
    }

    /** This job, and then another. */
    default Job then(Job second) {
        Job first = this;
        return new Job() {
            private boolean firstDone;

            @Override
            public boolean step() {
                if (firstDone) {
                    return second.step();
                }
                firstDone = first.step();
                return false;
            }
        };
    }
}
