package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Vectors;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The row that a newcomer to a top-N must beat. Most rows lose on the first word of their first key, in one loop that
 * copies nothing; only those that tie there are compared in full. One thread.
 */
final class Threshold implements AutoCloseable {
    private final SortOrder order;
    private final KeyWords firstKey;
    private final Decoded decoded = new Decoded();
    private long[] words = {};
    private int[] kept = {};
    private @Nullable Block row;
    private long word;

    Threshold(SortOrder order) {
        this.order = order;
        this.firstKey =
                new KeyWords(order.type().type(order.channel(0)), order.keys().get(0));
    }

    /** Becomes a copy of the last row of a borrowed block. */
    void moveToLastOf(Pool pool, Block block) {
        int[] last = {block.rowCount() - 1};
        Block copy = Block.make(block.type(), 1, channel -> Vectors.copy(pool, block.column(channel), last, 1));
        close();
        row = copy;
        word = firstWords(copy)[0];
    }

    /** The rows of a borrowed block that come before the threshold, or null if none does. */
    @Nullable
    Block rowsBefore(Block block) {
        if (row == null) {
            return block.share();
        }
        int contenders = keepUpTo(word, firstWords(block), block.rowCount(), kept);
        int count = 0;
        for (int i = 0; i < contenders; i++) {
            if (words[kept[i]] < word || order.compare(block, kept[i], row, 0) < 0) {
                kept[count++] = kept[i];
            }
        }
        return count == 0 ? null : block.select(Arrays.copyOf(kept, count), count);
    }

    @Override
    public void close() {
        if (row != null) {
            row.close();
            row = null;
        }
    }

    private long[] firstWords(Block block) {
        if (words.length < block.rowCount()) {
            words = new long[Math.max(block.rowCount(), 2 * words.length)];
            kept = new int[words.length];
        }
        firstKey.firstWords(decoded.set(block.column(order.channel(0))), words);
        return words;
    }

    /** The branch is nearly never taken, so it is cheaper than a store for every row. */
    private static int keepUpTo(long limit, long[] words, int count, int[] rows) {
        int kept = 0;
        for (int row = 0; row < count; row++) {
            if (words[row] <= limit) {
                rows[kept++] = row;
            }
        }
        return kept;
    }
}
