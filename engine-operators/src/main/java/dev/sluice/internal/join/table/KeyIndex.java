package dev.sluice.internal.join.table;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.TaskContext;

/**
 * Finds, by code, the first of the build rows that have a key; {@link Chains} lead to the others.
 *
 * <p>An index is cut into partitions that share no memory, so that drivers fill them side by side without locks, each
 * within the processor's cache. Once filled it is only read, from any thread.
 */
sealed interface KeyIndex extends AutoCloseable permits ArrayIndex, RankIndex, HashIndex {
    /** The fastest index that is not wastefully large for the keys of {@code rows} rows. */
    static KeyIndex of(TaskContext task, KeyCoding coding, int rows, StoredKeys keys) {
        int partitionBits = PartitionedCodes.partitionBits(rows);
        if (!coding.isExact()) {
            return new HashIndex(rows, partitionBits, keys);
        }
        if (!KeyRange.suitsBitmap(coding.absent(), rows) || !FastPath.JOIN_DIRECT_TABLES.isTaken(task)) {
            return new HashIndex(rows, partitionBits, null);
        }
        CodeSlices slices = CodeSlices.of((int) coding.absent() + 1, partitionBits);
        return ArrayIndex.suits(slices.codeCount(), rows) ? new ArrayIndex(slices) : new RankIndex(slices, rows);
    }

    TableKind kind();

    /** What {@link #allocate} takes. */
    long bytes();

    void allocate(Pool pool);

    int partitionCount();

    int partitionOf(long code);

    /** The job that fills a partition. Those of all partitions are asked for, in order, before any runs. */
    Job fill(int partition, PartitionedCodes codes, Chains chains);

    /** Sets {@code ids[i]} to a row with the code {@code codes[i]}, or to {@link JoinTable#NO_ROW}. */
    void find(long[] codes, int count, int[] ids, Vector.Scratch scratch);

    @Override
    void close();
}
