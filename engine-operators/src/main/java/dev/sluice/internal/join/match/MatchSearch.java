package dev.sluice.internal.join.match;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which rows of a probe block have a match. Without a residual, a candidate is one. With it, the search goes in
 * rounds, which try 1, 2, 4 and so on further candidates of each row that has no match yet. So a row costs at most about
 * twice the candidates up to its first match. One thread.
 */
public final class MatchSearch implements AutoCloseable {
    private final @Nullable Residual residual;
    private final int maxPairs;
    private final Pairs candidates = new Pairs();
    private final Pairs matches = new Pairs();

    /** For each probe row, the next build row to try. */
    private int[] nextIds = {};

    private boolean[] found = {};

    /** The rows that are still searched; those before {@link #cursor} have had their turn in this round. */
    private int[] open = {};

    private int openCount;
    private int cursor;
    private int triesPerRow;

    public MatchSearch(OperatorContext context, JoinColumns columns) {
        this.residual = Residual.of(context, columns);
        this.maxPairs = context.task().batchRows();
    }

    /** Starts on a block, given the first candidate for each of its rows. The array is overwritten. */
    public void start(int[] firstIds, int count) {
        found = found.length < count ? new boolean[Math.max(count, 2 * found.length)] : found;
        if (residual == null) {
            for (int row = 0; row < count; row++) {
                found[row] = firstIds[row] != NO_ROW;
            }
            return;
        }
        Arrays.fill(found, 0, count, false);
        nextIds = firstIds;
        open = open.length < count ? new int[found.length] : open;
        System.arraycopy(Rows.all(count), 0, open, 0, count);
        openCount = count;
        startRound(1);
    }

    /** Does a bounded step; returns whether the search is over. {@code links} leads from a candidate to the next. */
    public boolean step(Block probe, StoredRows stored, IntUnaryOperator links) {
        if (residual == null || openCount == 0) {
            return true;
        }
        if (candidates.isEmpty()) {
            listCandidates(links);
        }
        residual.sift(probe, stored, candidates, matches);
        for (int i = 0; i < matches.size(); i++) {
            found[matches.probeRows()[i]] = true;
        }
        matches.setSize(0);
        if (candidates.isEmpty() && cursor == openCount) {
            startRound(Math.min(maxPairs, 2 * triesPerRow));
        }
        return openCount == 0;
    }

    /** For each row, whether it has a match. The next search reuses the array. */
    public boolean[] found() {
        return found;
    }

    @Override
    public void close() {
        if (residual != null) {
            residual.close();
        }
    }

    private void startRound(int tries) {
        int kept = 0;
        for (int i = 0; i < openCount; i++) {
            int row = open[i];
            open[kept] = row;
            kept += found[row] || nextIds[row] == NO_ROW ? 0 : 1;
        }
        openCount = kept;
        cursor = 0;
        triesPerRow = tries;
    }

    private void listCandidates(IntUnaryOperator links) {
        int end = Math.min(openCount, cursor + maxPairs / triesPerRow);
        candidates.makeRoom((end - cursor) * triesPerRow);
        int[] rowsOut = candidates.probeRows();
        int[] idsOut = candidates.buildIds();
        int pairs = 0;
        for (int i = cursor; i < end; i++) {
            int row = open[i];
            int id = nextIds[row];
            for (int last = pairs + triesPerRow; id != NO_ROW && pairs < last; id = links.applyAsInt(id)) {
                rowsOut[pairs] = row;
                idsOut[pairs++] = id;
            }
            nextIds[row] = id;
        }
        cursor = end;
        candidates.setSize(pairs);
    }
}
