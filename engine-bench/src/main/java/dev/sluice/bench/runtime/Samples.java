package dev.sluice.bench.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The times of a benchmark's trials. One thread. */
public final class Samples {
    private final List<Long> nanos = new ArrayList<>();

    public void add(long trialNanos) {
        nanos.add(trialNanos);
    }

    public int count() {
        return nanos.size();
    }

    /** The least time that this percentage of the trials kept within. It is one trial's time, never an interpolation. */
    public double millisAt(int percent) {
        int rank = (int) Math.ceil(nanos.size() * (long) percent / 100.0);
        return nanos.stream().sorted().toList().get(Math.max(rank, 1) - 1) / 1e6;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "%d trials, median %.2f ms, worst %.2f ms", count(), millisAt(50), millisAt(100));
    }
}
