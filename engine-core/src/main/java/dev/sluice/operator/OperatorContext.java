package dev.sluice.operator;

import dev.sluice.memory.MemoryPool;
import dev.sluice.spill.SpillFile;
import dev.sluice.type.RowType;

/**
 * One operator's link to its driver and task. It is for use inside that operator's calls, and not from another thread:
 * hand that {@link #task} or {@link #memory}, which are thread-safe. Implemented by the engine.
 */
public interface OperatorContext {
    /** The operator's task, which also counts as cancelled once its pipeline is stopped. */
    TaskContext task();

    /** The operator's own pool. What it allocates there may outlive it, as output batches do. */
    MemoryPool memory();

    /** Which of its pipeline's drivers runs this operator, from 0. */
    int driverIndex();

    /** How many drivers the pipeline has. */
    int driverCount();

    /** The shared state that a handle names. It is thread-safe, and stays open until this operator is closed. */
    <T> T shared(Shared<T> handle);

    /**
     * Sets memory aside before the operator's state grows; allocations from {@link #memory} then draw on it.
     *
     * @return true if at least {@code bytes} are now reserved. If false, the operator leaves its state as it is and
     *     returns. The driver waits while the engine makes room, perhaps by having this operator spill, and then calls
     *     again; if there is no room to be made, the task fails with {@code MEMORY_LIMIT}.
     */
    boolean reserve(long bytes);

    /** Like {@link #reserve}, for memory that the operator can do without: nobody spills for it and the driver does not wait. */
    boolean tryReserve(long bytes);

    /**
     * An empty file for batches of one type, which the caller closes. What is written counts in this operator's stats.
     */
    SpillFile newSpillFile(RowType type);

    /** Says that this call did work though it gave no output, so that the driver calls again before it waits. */
    void reportProgress();

    /** Says that a source has read one of its node's splits to the end, which is what a task's progress counts. */
    void reportSplitRead();

    /** Adds to a named figure in the operator's stats. */
    void count(String counter, long amount);
}
