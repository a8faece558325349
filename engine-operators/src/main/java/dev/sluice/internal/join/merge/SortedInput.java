package dev.sluice.internal.join.merge;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.vector.Block;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one side of a merge join from block to block: checks its order, and finds its runs of equal keys. One thread. */
final class SortedInput implements AutoCloseable {
    private final String side;
    private final List<String> keyNames;
    private final int[] channels;
    private BlockKeys keys;
    private BlockKeys spareKeys;

    /** Kept open so that its last row can be compared with the next block's first. */
    private @Nullable Block block;

    private long rowsBefore;
    private int[] runStarts = {};
    private int runCount;

    SortedInput(String side, RowType type, int[] channels) {
        this.side = side;
        this.keyNames = Arrays.stream(channels).mapToObj(type::name).toList();
        this.channels = channels;
        this.keys = new BlockKeys(channels.length);
        this.spareKeys = new BlockKeys(channels.length);
    }

    /** Moves to the next block, which is borrowed. */
    void advance(Block next) {
        BlockKeys nextKeys = spareKeys;
        nextKeys.set(next, channels);
        runStarts = runStarts.length < next.rowCount() ? new int[next.rowCount()] : runStarts;
        runCount = 0;
        note(0, block == null ? -1 : keys.compare(block.rowCount() - 1, nextKeys, 0));
        for (int row = 1; row < next.rowCount(); row++) {
            note(row, nextKeys.compare(row - 1, nextKeys, row));
        }
        close();
        block = next.share();
        spareKeys = keys;
        keys = nextKeys;
        rowsBefore += next.rowCount();
    }

    BlockKeys keys() {
        return keys;
    }

    /** How many runs start in the block. */
    int runCount() {
        return runCount;
    }

    int runStart(int run) {
        return runStarts[run];
    }

    @Override
    public void close() {
        if (block != null) {
            block.close();
            block = null;
        }
    }

    private void note(int row, int orderOfRowBefore) {
        if (orderOfRowBefore > 0) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "the " + side + " side of a merge join must be sorted by " + keyNames
                            + ", ascending with nulls last, but its row " + (rowsBefore + row)
                            + " belongs before the one that it follows. Sort it, or use join.");
        }
        if (orderOfRowBefore < 0) {
            runStarts[runCount++] = row;
        }
    }
}
