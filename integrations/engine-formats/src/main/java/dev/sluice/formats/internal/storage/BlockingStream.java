package dev.sluice.formats.internal.storage;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A range of a file as a stream that waits for each read. For one thread at a time. */
final class BlockingStream extends InputStream {
    /** Each read opens the file or makes a request, so they grow from the size of a header to one that pays for that. */
    private static final int FIRST_READ = 64 << 10;

    private static final int LARGEST_READ = 512 << 10;

    private final InputFile file;
    private final long end;
    private long unread;
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    BlockingStream(InputFile file, Range range) {
        if (!range.isWithin(file.size())) {
            throw ReadErrors.outside(file, range);
        }
        this.file = file;
        this.unread = range.offset();
        this.end = range.end();
    }

    @Override
    public int read() {
        return fill() ? buffer.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int at, int length) {
        Objects.checkFromIndexSize(at, length, target.length);
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, buffer.remaining());
        buffer.get(target, at, count);
        return count;
    }

    @Override
    public long skip(long count) {
        long skipped = Math.max(0, Math.min(count, remaining()));
        int buffered = (int) Math.min(skipped, buffer.remaining());
        buffer.position(buffer.position() + buffered);
        unread += skipped - buffered;
        return skipped;
    }

    /** All that is left, since {@code GZIPInputStream} takes none to mean that no member follows. */
    @Override
    public int available() {
        return (int) Math.min(remaining(), Integer.MAX_VALUE);
    }

    private long remaining() {
        return buffer.remaining() + end - unread;
    }

    private boolean fill() {
        if (!buffer.hasRemaining() && unread < end) {
            int length =
                    (int) Math.min(end - unread, Math.min(LARGEST_READ, Math.max(FIRST_READ, 2 * buffer.capacity())));
            byte[] bytes = length <= buffer.capacity() ? buffer.array() : new byte[length];
            ReadErrors.await(file.read(unread, bytes, 0, length, Runnable::run), file.name());
            buffer = ByteBuffer.wrap(bytes, 0, length);
            unread += length;
        }
        return buffer.hasRemaining();
    }
}
