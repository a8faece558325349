package dev.sluice.memory;

/** Bytes that are held outside a {@link MemoryPool} and count against it until this is closed. Thread-safe. */
public interface MemoryCharge extends AutoCloseable {
    /** Does nothing the second time. */
    @Override
    void close();
}
