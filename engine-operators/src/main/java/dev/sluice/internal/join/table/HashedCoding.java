package dev.sluice.internal.join.table;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.RowHasher;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import java.util.List;

/** Codes keys of any type by their hash, so that rows with equal codes must still be compared. */
final class HashedCoding implements KeyCoding {
    /** Even, while the code of every row that can match is odd. */
    private static final long ABSENT = 0;

    private final List<TableKey> keys;

    HashedCoding(List<TableKey> keys) {
        this.keys = List.copyOf(keys);
    }

    @Override
    public long absent() {
        return ABSENT;
    }

    @Override
    public boolean isExact() {
        return false;
    }

    @Override
    public Encoder newEncoder() {
        RowHasher hasher = new RowHasher();
        Decoded values = new Decoded();
        return (block, keyChannels) -> {
            int count = block.rowCount();
            long[] codes = hasher.hash(block, keyChannels, Rows.all(count), count);
            for (int i = 0; i < count; i++) {
                codes[i] |= 1;
            }
            for (int key = 0; key < keyChannels.length; key++) {
                Vector column = block.column(keyChannels[key]);
                if (column.base().mayHaveNulls() && !keys.get(key).matchesNulls()) {
                    KeyCoding.markNulls(values.set(column), codes, ABSENT);
                }
            }
            return codes;
        };
    }
}
