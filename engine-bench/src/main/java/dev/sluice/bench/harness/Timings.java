package dev.sluice.bench.harness;

import java.util.ArrayList;
import java.util.List;

/** The times of one query's measured runs on one engine. Used by one thread. */
public final class Timings {
    private final List<Long> nanos = new ArrayList<>();

    public void add(long runNanos) {
        nanos.add(runNanos);
    }

    public double medianMillis() {
        List<Long> sorted = nanos.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2e6;
    }
}
