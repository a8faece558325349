package dev.sluice.internal.join.table;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Vector;

/** For dense codes: a row id for every code. */
final class ArrayIndex implements KeyIndex {
    private static final long CODES_PER_ROW = 4;
    private static final long ALWAYS_SMALL_CODES = 1 << 13;

    private final CodeSlices slices;
    private final Region firstRows;

    ArrayIndex(CodeSlices slices) {
        this.slices = slices;
        this.firstRows = new Region((long) Integer.BYTES * slices.codeCount());
    }

    static boolean suits(int codeCount, int rows) {
        return codeCount <= Math.max(ALWAYS_SMALL_CODES, CODES_PER_ROW * rows);
    }

    @Override
    public TableKind kind() {
        return TableKind.ARRAY;
    }

    @Override
    public long bytes() {
        return firstRows.bytes();
    }

    @Override
    public void allocate(Pool pool) {
        firstRows.allocate(pool);
    }

    @Override
    public int partitionCount() {
        return slices.partitionCount();
    }

    @Override
    public int partitionOf(long code) {
        return slices.partitionOf(code);
    }

    @Override
    public Job fill(int partition, PartitionedCodes codes, Chains chains) {
        long array = firstRows.address();
        return Chains.clear(array, slices.firstCode(partition), slices.codesIn(partition))
                .then(codes.visit(partition, (run, count) -> {
                    for (int i = 0; i < count; i++) {
                        chains.push(array + Integer.BYTES * Entries.codeAt(run, i), Entries.idAt(run, i));
                    }
                }));
    }

    @Override
    public void find(long[] codes, int count, int[] ids, Vector.Scratch scratch) {
        long array = firstRows.address();
        for (int i = 0; i < count; i++) {
            ids[i] = Memory.getInt(array + Integer.BYTES * codes[i]);
        }
    }

    @Override
    public void close() {
        firstRows.close();
    }
}
