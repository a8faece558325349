package dev.sluice.internal.join.match;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.evaluate.Evaluator;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests pairs against the part of a join's condition that is not a key, a bounded number at a time. One thread. */
final class Residual implements AutoCloseable {
    /** Pairs times {@link Term#cost}: about a millisecond's worth. */
    private static final int WORK_PER_CALL = 1 << 20;

    private static final int MIN_PAIRS_PER_CALL = 16;

    private final Evaluator evaluator;
    private final JoinOutput input;
    private final int pairsPerCall;
    private final Pairs whole = new Pairs();
    private int[] passed = {};

    private Residual(OperatorContext context, JoinColumns.Projection columns, Term condition) {
        Pool pool = Pool.of(context.memory());
        this.evaluator = new Evaluator(pool, columns.type(), List.of(condition));
        this.input = new JoinOutput(pool, columns, true, context.task().batchBytes());
        this.pairsPerCall = Math.max(MIN_PAIRS_PER_CALL, WORK_PER_CALL / Math.max(1, condition.cost()));
    }

    /** Null if the join has none. */
    static @Nullable Residual of(OperatorContext context, JoinColumns columns) {
        return columns.residual == null ? null : new Residual(context, columns.residualInput, columns.residual);
    }

    /** Drops some of the first candidates, and adds to {@code kept}, in order, those that pass or are outer rows. */
    void sift(Block probe, StoredRows stored, Pairs candidates, Pairs kept) {
        int count = Math.min(candidates.size(), pairsPerCall);
        boolean hasOuterRows =
                Pairs.anyMissing(candidates.probeRows(), count) || Pairs.anyMissing(candidates.buildIds(), count);
        candidates.drop(
                hasOuterRows
                        ? siftAroundOuterRows(probe, stored, candidates, count, kept)
                        : siftWholePairs(probe, stored, candidates, count, kept));
    }

    @Override
    public void close() {
        evaluator.close();
    }

    /** Returns how many candidates it dealt with. */
    private int siftWholePairs(Block probe, StoredRows stored, Pairs candidates, int count, Pairs kept) {
        Outcome outcome = test(probe, stored, candidates, count);
        int first = kept.size();
        kept.makeRoom(first + outcome.passed());
        for (int i = 0; i < outcome.passed(); i++) {
            kept.probeRows()[first + i] = candidates.probeRows()[passed[i]];
            kept.buildIds()[first + i] = candidates.buildIds()[passed[i]];
        }
        kept.setSize(first + outcome.passed());
        return outcome.tested();
    }

    private int siftAroundOuterRows(Block probe, StoredRows stored, Pairs candidates, int count, Pairs kept) {
        int[] rows = candidates.probeRows();
        int[] ids = candidates.buildIds();
        whole.setSize(0);
        for (int i = 0; i < count; i++) {
            if (rows[i] != NO_ROW && ids[i] != NO_ROW) {
                whole.add(rows[i], ids[i]);
            }
        }
        Outcome outcome = whole.isEmpty() ? new Outcome(0, 0) : test(probe, stored, whole, whole.size());
        int nextWhole = 0;
        int nextPassed = 0;
        for (int i = 0; i < count; i++) {
            if (rows[i] == NO_ROW || ids[i] == NO_ROW) {
                kept.add(rows[i], ids[i]);
            } else if (nextWhole == outcome.tested()) {
                return i;
            } else {
                if (nextPassed < outcome.passed() && passed[nextPassed] == nextWhole) {
                    kept.add(rows[i], ids[i]);
                    nextPassed++;
                }
                nextWhole++;
            }
        }
        return count;
    }

    /** Tests up to {@code count} pairs, and leaves the places of those that pass in {@link #passed}. */
    private Outcome test(Block probe, StoredRows stored, Pairs pairs, int count) {
        try (Block rows = input.rowsOf(probe, stored, pairs, count)) {
            int tested = rows.rowCount();
            passed = passed.length < tested ? new int[pairs.probeRows().length] : passed;
            evaluator.begin(rows);
            return new Outcome(tested, evaluator.select(0, Rows.all(tested), tested, passed));
        }
    }

    private record Outcome(int tested, int passed) {}
}
