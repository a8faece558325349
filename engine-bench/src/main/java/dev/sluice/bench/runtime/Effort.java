package dev.sluice.bench.runtime;

import java.util.OptionalLong;
import java.util.function.Supplier;

/** How long a benchmark goes on: until it has had both this many trials and this much time. */
record Effort(int trials, double seconds) {
    /** A trial gives its time in nanoseconds, or nothing if it does not count. A fifth as much is run first, unrecorded. */
    Samples measure(Supplier<OptionalLong> trial) {
        new Effort(trials / 5, seconds / 5).repeat(trial);
        return repeat(trial);
    }

    private Samples repeat(Supplier<OptionalLong> trial) {
        Samples samples = new Samples();
        long start = System.nanoTime();
        while (samples.count() < trials || System.nanoTime() - start < seconds * 1e9) {
            trial.get().ifPresent(samples::add);
        }
        return samples;
    }
}
