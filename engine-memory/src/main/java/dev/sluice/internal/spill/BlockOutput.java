package dev.sluice.internal.spill;

import dev.sluice.internal.memory.Memory;
import java.util.zip.CRC32C;

/**
 * The bytes of one block on their way to disk, a page at a time. The checksum is of the copy that is written, since a user
 * may be overwriting the original. One thread.
 */
final class BlockOutput implements AutoCloseable {
    private final PageChain pages;
    private final byte[] buffer;
    private final CRC32C checksum = new CRC32C();

    /** Where in the chain the buffer's first byte goes. */
    private long position;

    private int filled;
    private int capacity;

    BlockOutput(PageChain pages, long start) {
        this.pages = pages;
        this.buffer = pages.buffers().take();
        this.position = start;
        this.capacity = PageChain.restOfPage(start);
    }

    void putInt(int value) {
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            if (filled == capacity) {
                flush();
            }
            buffer[filled++] = (byte) (value >>> shift);
        }
    }

    void put(long address, long bytes) {
        for (long done = 0; done < bytes; ) {
            if (filled == capacity) {
                flush();
            }
            int step = (int) Math.min(bytes - done, capacity - filled);
            Memory.copy(address + done, buffer, filled, step);
            filled += step;
            done += step;
        }
    }

    /** Returns where the bytes written so far end. */
    long flush() {
        checksum.update(buffer, 0, filled);
        pages.write(position, buffer, filled);
        position += filled;
        filled = 0;
        capacity = PageChain.restOfPage(position);
        return position;
    }

    int checksum() {
        return (int) checksum.getValue();
    }

    @Override
    public void close() {
        pages.buffers().giveBack(buffer);
    }
}
