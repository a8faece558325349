package dev.sluice.internal.group;

import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;

/** One grouping key: its value for each group, and for the rows that are being looked up. One thread. */
sealed interface KeyColumn permits FixedKeys, BytesKeys {
    static KeyColumn of(GroupMemory memory, Type type) {
        return switch (Layout.of(type)) {
            case LONG, DOUBLE, WIDE_DECIMAL -> new FixedKeys(memory, type);
            case BYTES, INTERVAL, ARRAY, ROW -> new BytesKeys(memory, type);
        };
    }

    /** Reads the rows to look up. The other methods know them by their index among {@code rows}. */
    void load(Vector vector, int[] rows, int count);

    /** Folds the value of each row into its hash. */
    void foldInto(long[] hashes, int count);

    /** Keeps the values at the given indexes as those of the groups from {@code firstGroup} on. */
    void append(int[] indexes, int count, int firstGroup);

    /** Marks each row whose value is not that of its candidate, one of {@code groups}; returns whether there is one. */
    boolean markDifferences(int[] candidates, int count, int groups, boolean[] differs);

    /** The values of a run of groups. */
    Vector read(int from, int count);
}
