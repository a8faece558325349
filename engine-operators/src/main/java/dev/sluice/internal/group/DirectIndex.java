package dev.sluice.internal.group;

import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.type.Type;
import java.util.List;

/**
 * An array from the combined {@link KeyCoder codes} of a row's keys to its group, for keys with few possible values.
 *
 * <p>It is only a cache in front of the {@link HashIndex}, which is asked once for each combination. So it can be used
 * for one batch and not the next, a new dictionary or a wider range just empties it, and dictionary entries that repeat
 * or are null need no care. One thread.
 */
final class DirectIndex implements AutoCloseable {
    private static final int MAX_CELLS = 1 << 20;

    /** Emptying the array must cost little beside the rows that it then serves. */
    private static final int MAX_CELLS_PER_ROW = 4;

    // Any other cell holds a group's number plus one.
    private static final int UNKNOWN = 0;
    private static final int ASKED = -1;

    private final HashIndex authority;
    private final List<KeyCoder> coders;
    private final int[] spans;
    private final GrowingBuffer cells;
    private boolean valid;
    private long rowsSeen;
    private long rowsSinceRecoding;
    private int[] combined = {};
    private int[] missedRows = {};

    DirectIndex(Pool pool, List<Type> types, HashIndex authority) {
        this.authority = authority;
        this.coders = types.stream().map(KeyCoder::of).toList();
        this.spans = new int[types.size()];
        this.cells = new GrowingBuffer(pool);
    }

    /**
     * Sets the group of every row and returns true, or returns false if the keys do not suit an array.
     *
     * @param spareBytes how much the array may grow by
     */
    boolean find(Block block, int[] channels, int[] groups, long spareBytes) {
        int count = block.rowCount();
        rowsSeen += count;
        if (leastCells(block, channels) > affordable(rowsSeen) || !prepare(block, channels, spareBytes)) {
            return false;
        }
        int[] codes = combineCodes(count);
        if (!lookUp(cells.address(), codes, count, groups)) {
            learn(block, channels, codes, groups);
            lookUp(cells.address(), codes, count, groups);
        }
        return true;
    }

    long bytes() {
        return cells.capacity();
    }

    /** What the array would like to grow by for this batch, as far as that is known without reading it. */
    long bytesToAdd(Block block, int[] channels) {
        long least = leastCells(block, channels);
        return least > affordable(rowsSeen + block.rowCount()) ? 0 : cells.bytesToEnsure(Integer.BYTES * least);
    }

    @Override
    public void close() {
        cells.close();
        coders.forEach(KeyCoder::reset);
        valid = false;
        rowsSeen = 0;
        rowsSinceRecoding = 0;
    }

    private static long affordable(long rows) {
        return Math.min(MAX_CELLS, MAX_CELLS_PER_ROW * rows);
    }

    private static long times(long cellCount, int span) {
        return Math.min(cellCount * span, KeyCoder.TOO_WIDE);
    }

    private long leastCells(Block block, int[] channels) {
        long cellCount = 1;
        for (int key = 0; key < channels.length; key++) {
            cellCount = times(cellCount, coders.get(key).leastSpan(block.column(channels[key])));
        }
        return cellCount;
    }

    private boolean prepare(Block block, int[] channels, long spareBytes) {
        long cellCount = 1;
        for (int key = 0; key < channels.length; key++) {
            spans[key] = coders.get(key).load(block.column(channels[key]));
            cellCount = times(cellCount, spans[key]);
            if (coders.get(key).takeRecoded()) {
                valid = false;
                rowsSinceRecoding = 0;
            }
        }
        // Codes that last for one batch pay only if they repeat within it.
        long limit = rowsSinceRecoding == 0 ? block.rowCount() / 2 : affordable(rowsSinceRecoding);
        rowsSinceRecoding += block.rowCount();
        long bytes = Integer.BYTES * cellCount;
        if (!valid && cellCount <= limit && cells.bytesToEnsure(bytes) <= spareBytes) {
            Memory.fill(cells.ensure(bytes), bytes, (byte) UNKNOWN);
            valid = true;
        }
        return valid;
    }

    private int[] combineCodes(int count) {
        int[] result = coders.get(0).codes();
        for (int key = 1; key < spans.length; key++) {
            combined = combined.length < count ? new int[count] : combined;
            combine(result, spans[key], coders.get(key).codes(), count, combined);
            result = combined;
        }
        return result;
    }

    private static void combine(int[] major, int span, int[] minor, int count, int[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = major[i] * span + minor[i];
        }
    }

    /** Returns whether every row's group was known; the others get -1. */
    private static boolean lookUp(long address, int[] codes, int count, int[] groups) {
        int signs = 0;
        for (int i = 0; i < count; i++) {
            int group = Memory.intAt(address, codes[i]) - 1;
            groups[i] = group;
            signs |= group;
        }
        return signs >= 0;
    }

    /** Fills the unknown cells from one row of each. Overwrites {@code groups}. */
    private void learn(Block block, int[] channels, int[] codes, int[] groups) {
        int count = block.rowCount();
        long address = cells.address();
        missedRows = missedRows.length < count ? new int[count] : missedRows;
        int missed = 0;
        for (int row = 0; row < count; row++) {
            if (Memory.intAt(address, codes[row]) == UNKNOWN) {
                Memory.setIntAt(address, codes[row], ASKED);
                missedRows[missed++] = row;
            }
        }
        authority.find(block, channels, missedRows, missed, groups);
        for (int i = 0; i < missed; i++) {
            Memory.setIntAt(address, codes[missedRows[i]], groups[i] + 1);
        }
    }
}
