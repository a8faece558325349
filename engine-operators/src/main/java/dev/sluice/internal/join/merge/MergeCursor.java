package dev.sluice.internal.join.merge;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.vector.Block;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a merge join stands: at a row of a probe block, and at one of some {@link Runs}. A side that has ended counts as
 * being past every key. One thread.
 */
final class MergeCursor implements AutoCloseable {
    private final SortedInput probe;

    /** The keys on which a null matches nothing. */
    private final int[] strictKeys;

    private int row;
    private int rowCount;
    private boolean probeEnded;
    private @Nullable Runs runs;
    private int run;

    MergeCursor(JoinColumns columns) {
        this.probe = new SortedInput("probe", columns.probeType, columns.probeKeyChannels);
        this.strictKeys = IntStream.range(0, columns.keys.size())
                .filter(key -> columns.keys.get(key).nulls() == JoinKey.Nulls.DISTINCT)
                .toArray();
    }

    boolean needsProbeBlock() {
        return row == rowCount && !probeEnded;
    }

    /** The block is borrowed. */
    void startProbeBlock(Block block) {
        probe.advance(block);
        row = 0;
        rowCount = block.rowCount();
    }

    void endProbe() {
        probeEnded = true;
    }

    boolean needsRuns() {
        return runs == null || (run == runs.count() && !runs.areLast());
    }

    /** Frees the present runs, and takes over the next, if there are any yet. */
    void replaceRuns(@Nullable Runs next) {
        if (runs != null) {
            runs.close();
        }
        runs = next;
        run = 0;
    }

    boolean isAtEnd() {
        return probeEnded && runs != null && runs.areLast() && run == runs.count();
    }

    boolean canMove() {
        return !needsProbeBlock() && !needsRuns() && !isAtEnd();
    }

    /** Negative if the probe row comes before the run, and positive if after. Only while it can move. */
    int compare() {
        if (probeEnded || run == runs().count()) {
            return probeEnded ? 1 : -1;
        }
        return probe.keys().compare(row, runs().keys(), run);
    }

    /** Whether the probe row matches a run that it compares equal to. */
    boolean rowCanMatch() {
        for (int key : strictKeys) {
            if (probe.keys().isNull(key, row)) {
                return false;
            }
        }
        return true;
    }

    Runs runs() {
        return Objects.requireNonNull(runs);
    }

    int row() {
        return row;
    }

    int runStart() {
        return runs().firstId(run);
    }

    int runEnd() {
        return runs().firstId(run + 1);
    }

    void passRow() {
        row++;
    }

    void passRun() {
        run++;
    }

    @Override
    public void close() {
        replaceRuns(null);
        probe.close();
    }
}
