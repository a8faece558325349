package dev.sluice.internal.project;

import dev.sluice.internal.vector.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The tests of a filter, applied one after another to a shrinking selection. Neighbours that cannot fail run in the
 * order that has lately rejected the most rows for the least time. None moves past one that can fail, so that one sees
 * the same rows whatever the order. One thread.
 */
final class Conjuncts {
    private static final int FIRST_REVIEW = 4;
    private static final int BATCHES_PER_REVIEW = 16;

    private final List<Conjunct> conjuncts = new ArrayList<>();
    private final boolean adapts;
    private int untilReview = FIRST_REVIEW;

    /** Writes those of the first {@code count} of {@code rows} that pass one test to {@code out}; returns how many. */
    @FunctionalInterface
    interface Tests {
        int select(int test, int[] rows, int count, int[] out);
    }

    private static final class Conjunct {
        final int test;

        /** It runs after those of a lower stage. One that can fail has a stage to itself. */
        final int stage;

        long nanos;
        long rejected;

        Conjunct(int test, int stage) {
            this.test = test;
            this.stage = stage;
        }

        double nanosPerRejectedRow() {
            return (nanos + 1.0) / (rejected + 0.001);
        }
    }

    Conjuncts(List<Boolean> canFail, boolean adapts) {
        this.adapts = adapts && canFail.size() > 1;
        int stage = 0;
        for (boolean fails : canFail) {
            conjuncts.add(new Conjunct(conjuncts.size(), fails ? stage + 1 : stage));
            stage += fails ? 2 : 0;
        }
    }

    /** Returns how many rows pass every test. Unless that is all of them, they are in {@code kept}. */
    int select(Tests tests, int total, int[] kept) {
        int count = total;
        for (int i = 0; i < conjuncts.size() && count > 0; i++) {
            Conjunct conjunct = conjuncts.get(i);
            long start = System.nanoTime();
            int passed = tests.select(conjunct.test, count == total ? Rows.all(total) : kept, count, kept);
            conjunct.nanos += System.nanoTime() - start;
            conjunct.rejected += count - passed;
            count = passed;
        }
        if (adapts && --untilReview == 0) {
            review();
        }
        return count;
    }

    private void review() {
        conjuncts.sort(Comparator.<Conjunct>comparingInt(conjunct -> conjunct.stage)
                .thenComparingDouble(Conjunct::nanosPerRejectedRow));
        for (Conjunct conjunct : conjuncts) {
            conjunct.nanos /= 2;
            conjunct.rejected /= 2;
        }
        untilReview = BATCHES_PER_REVIEW;
    }
}
