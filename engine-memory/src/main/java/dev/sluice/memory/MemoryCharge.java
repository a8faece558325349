package dev.sluice.memory;

/**
 * Bytes that are held outside a {@link MemoryPool} and count against it until this is closed, by whoever asked for it.
 * Thread-safe; implemented by the engine.
 */
public interface MemoryCharge extends AutoCloseable {
    /** Does nothing the second time. */
    @Override
    void close();
}
