package dev.sluice.internal.join.table;

import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.operator.TaskContext;
import java.util.List;

/**
 * Reduces the keys of a row to one {@code long}, its code, so that no index knows of types, nulls or several keys.
 * Equal keys have equal codes. Immutable.
 */
sealed interface KeyCoding permits PackedCoding, HashedCoding {
    /** The cheapest coding for these keys. */
    static KeyCoding of(TaskContext task, List<TableKey> keys) {
        PackedCoding packed = PackedCoding.of(keys);
        return packed != null && FastPath.JOIN_PACKED_KEYS.isTaken(task) ? packed : new HashedCoding(keys);
    }

    /** The code of rows that can match nothing, such as those with a null key. It is never put in an index. */
    long absent();

    /** Whether equal codes mean equal keys. */
    boolean isExact();

    Encoder newEncoder();

    /** Holds the scratch arrays of one thread. */
    @FunctionalInterface
    interface Encoder {
        /** The code of every row, in an array that the next call reuses. */
        long[] encode(Block block, int[] keyChannels);
    }

    /** Gives {@code code} to the rows whose value is null. */
    static void markNulls(Decoded values, long[] codes, long code) {
        boolean[] nulls = values.nulls();
        for (int i = 0; nulls != null && i < values.count(); i++) {
            codes[i] = nulls[i] ? code : codes[i];
        }
    }
}
