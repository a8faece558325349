package dev.sluice.internal.join.merge;

import dev.sluice.internal.join.table.KeyWords;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.Vector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of a block, read once so that its rows compare cheaply. Valid while the block is open. One thread. */
final class BlockKeys {
    private final Key[] keys;

    /** One key column. Values that fit a {@code long} are compared as words. */
    private static final class Key {
        final Decoded values = new Decoded();
        long @Nullable [] words;
        boolean @Nullable [] nulls;

        void set(Vector column) {
            nulls = values.set(column).nulls();
            words = KeyWords.exist(column.type()) ? KeyWords.read(values) : null;
        }

        boolean isNull(int row) {
            return nulls != null && nulls[row];
        }

        int compare(int row, Key other, int otherRow) {
            if (words != null && other.words != null && !isNull(row) && !other.isNull(otherRow)) {
                return Long.compare(words[row], other.words[otherRow]);
            }
            return Ordering.compare(
                    values.base(),
                    values.positions()[row],
                    other.values.base(),
                    other.values.positions()[otherRow]);
        }
    }

    BlockKeys(int keyCount) {
        this.keys = Stream.generate(Key::new).limit(keyCount).toArray(Key[]::new);
    }

    void set(Block block, int[] channels) {
        for (int key = 0; key < keys.length; key++) {
            keys[key].set(block.column(channels[key]));
        }
    }

    boolean isNull(int key, int row) {
        return keys[key].isNull(row);
    }

    /** Ascending, with nulls last and equal to each other. */
    int compare(int row, BlockKeys other, int otherRow) {
        int order = 0;
        for (int key = 0; key < keys.length && order == 0; key++) {
            order = keys[key].compare(row, other.keys[key], otherRow);
        }
        return order;
    }
}
