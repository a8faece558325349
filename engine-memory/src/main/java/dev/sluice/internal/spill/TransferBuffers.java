package dev.sluice.internal.spill;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * The heap arrays, of a page each, that an engine's blocks pass through to and from disk. Java can hand an off-heap address
 * to the system only with a JVM flag. Thread-safe.
 */
final class TransferBuffers {
    private final Queue<byte[]> idle =
            new ArrayBlockingQueue<>(2 * Runtime.getRuntime().availableProcessors());

    byte[] take() {
        byte[] buffer = idle.poll();
        return buffer != null ? buffer : new byte[PagedFile.PAGE_BYTES];
    }

    void giveBack(byte[] buffer) {
        idle.offer(buffer);
    }
}
