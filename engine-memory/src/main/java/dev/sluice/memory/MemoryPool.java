package dev.sluice.memory;

/**
 * An account that off-heap memory is charged to. Pools form a tree (engine, resource group, query, task, plan node,
 * operator), and a charge counts against the limit of every ancestor. The engine opens and closes them. Thread-safe;
 * implemented by the engine.
 */
public interface MemoryPool {
    /** The name in errors. */
    String name();

    /** The bytes charged now to this pool and those below it, reservations included. */
    long usedBytes();

    /** The most that {@link #usedBytes} has been. */
    long peakBytes();

    /** The most that this pool allows; {@link Long#MAX_VALUE} if only its ancestors limit it. */
    long limitBytes();

    /**
     * Counts memory that the caller is about to allocate by itself, such as a read buffer on the heap. It never waits.
     *
     * @throws dev.sluice.error.SluiceException with {@code MEMORY_LIMIT}, if a limit is in the way
     */
    MemoryCharge charge(long bytes);
}
