package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Numbers the rows of each group in one sorted block after another, and picks those up to a count. One thread. */
final class FirstRows implements AutoCloseable {
    private final Pool pool;
    private final Boundaries groups;
    private final @Nullable Boundaries peers;
    private final boolean leavesGaps;
    private final long count;
    private long rowNumber;
    private long number;

    FirstRows(Pool pool, RowType type, Window window, WindowFunctions ranking, long count) {
        this.pool = pool;
        this.groups = new Boundaries(pool, type, window.partitionKeys());
        this.peers = ranking == WindowFunctions.ROW_NUMBER ? null : new Boundaries(pool, type, window.columns());
        this.leavesGaps = ranking != WindowFunctions.DENSE_RANK;
        this.count = count;
    }

    /** The picked rows of a borrowed block, if any, with their numbers if {@code type} has a column more for them. */
    @Nullable
    Block pick(Block sorted, RowType type) {
        boolean[] startsGroup = groups.startsIn(sorted);
        boolean[] startsPeers = peers == null ? null : peers.startsIn(sorted);
        int[] rows = new int[sorted.rowCount()];
        long[] numbers = new long[rows.length];
        int picked = 0;
        for (int row = 0; row < rows.length; row++) {
            rowNumber = startsGroup[row] ? 1 : rowNumber + 1;
            if (rowNumber == 1 || startsPeers == null || startsPeers[row]) {
                number = leavesGaps || rowNumber == 1 ? rowNumber : number + 1;
            }
            rows[picked] = row;
            numbers[picked] = number;
            picked += number <= count ? 1 : 0;
        }
        if (picked == 0) {
            return null;
        }
        try (Block first = sorted.select(rows, picked)) {
            return Block.make(
                    type,
                    picked,
                    channel -> channel < first.type().size()
                            ? first.column(channel).retain()
                            : FixedVector.ofLongs(pool, Type.BIGINT, numbers, null, first.rowCount()));
        }
    }

    /** Forgets the earlier blocks, to be ready for another sort. */
    @Override
    public void close() {
        rowNumber = 0;
        groups.close();
        if (peers != null) {
            peers.close();
        }
    }
}
