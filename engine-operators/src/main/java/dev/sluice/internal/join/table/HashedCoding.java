package dev.sluice.internal.join.table;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.RowHasher;
import dev.sluice.internal.vector.Rows;

/** Codes keys of any type by their hash, so that rows with equal codes must still be compared. */
final class HashedCoding implements KeyCoding {
    /** Even, while the code of every row that can match is odd. */
    private static final long ABSENT = 0;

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
            for (int channel : keyChannels) {
                if (block.column(channel).base().mayHaveNulls()) {
                    KeyCoding.markNulls(values.set(block.column(channel)), codes, ABSENT);
                }
            }
            return codes;
        };
    }
}
