package dev.sluice.spill;

import dev.sluice.batch.Batch;

/**
 * A numbered sequence of batches on disk. It is cheap to have many, since all of a task's share one real file. It may
 * outlive the operator that made it, and ends with its task at the latest. Thread-safe; implemented by the engine.
 */
public interface SpillFile extends AutoCloseable {
    /**
     * Writes a batch after the others and closes it, also if this throws. Its columns must have the file's types.
     *
     * @throws dev.sluice.error.SluiceException with {@code SPILL_LIMIT}, {@code DISK_FULL} or {@code SPILL_FAILED}
     */
    void write(Batch batch);

    /** How many batches have been written. */
    int batchCount();

    /**
     * Reads a batch, by its number from 0, into the memory of the operator that made the file. The caller owns it. Batches
     * can be read in any order and any number of times.
     *
     * @throws dev.sluice.error.SluiceException with {@code SPILL_DAMAGED} or {@code SPILL_FAILED}
     */
    Batch read(int index);

    /** Leaves the file's space to the task's other files. Batches that were read stay valid. Idempotent. */
    @Override
    void close();
}
