package dev.sluice.internal.spill;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import java.util.zip.CRC32C;

/**
 * The bytes of one block on their way from disk, a page at a time. Whatever they say, it neither reads nor allocates more
 * than the block's length. One thread.
 */
final class BlockInput implements AutoCloseable {
    private final PageChain pages;
    private final long end;
    private final int expectedChecksum;
    private final byte[] buffer;
    private final CRC32C checksum = new CRC32C();

    /** Where in the chain the first byte after the buffer's comes from. */
    private long position;

    private int taken;
    private int filled;

    BlockInput(PageChain pages, long start, long end, int expectedChecksum) {
        this.pages = pages;
        this.position = start;
        this.end = end;
        this.expectedChecksum = expectedChecksum;
        this.buffer = pages.buffers().take();
    }

    /** An int that is not negative. */
    int getSize() {
        require(remaining() >= Integer.BYTES);
        int value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            if (taken == filled) {
                fill();
            }
            value |= (buffer[taken++] & 0xFF) << shift;
        }
        require(value >= 0);
        return value;
    }

    /** The next bytes, in a new buffer. */
    Buffer get(long bytes, Pool pool) {
        require(bytes <= remaining());
        Buffer target = pool.allocate(Math.max(1, bytes));
        try {
            for (long done = 0; done < bytes; ) {
                if (taken == filled) {
                    fill();
                }
                int step = (int) Math.min(bytes - done, filled - taken);
                Memory.copy(buffer, taken, target.address() + done, step);
                taken += step;
                done += step;
            }
            return target;
        } catch (RuntimeException | Error e) {
            target.close();
            throw e;
        }
    }

    /** Throws unless the whole block has been read and was what had been written. */
    void verify() {
        require(remaining() == 0 && (int) checksum.getValue() == expectedChecksum);
    }

    @Override
    public void close() {
        pages.buffers().giveBack(buffer);
    }

    private long remaining() {
        return end - position + filled - taken;
    }

    private void fill() {
        filled = (int) Math.min(end - position, PageChain.restOfPage(position));
        pages.read(position, buffer, filled);
        checksum.update(buffer, 0, filled);
        position += filled;
        taken = 0;
    }

    private void require(boolean intact) {
        if (!intact) {
            throw pages.damaged();
        }
    }
}
