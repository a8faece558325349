package dev.sluice.formats.internal.storage;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Some bytes of a file in a buffer, or on their way to it. For one thread at a time. */
final class Window implements AutoCloseable {
    private static final CompletableFuture<?> NO_READ = completedFuture(true);

    final long offset;
    final int length;
    private final HeapBuffer buffer;
    private CompletableFuture<?> read = NO_READ;

    Window(HeapBuffer buffer, long offset, int length) {
        this.offset = offset;
        this.length = length;
        this.buffer = buffer;
    }

    /** Starts one read that fills all of these, and returns it. */
    static CompletableFuture<?> fill(List<Window> windows, InputFile file, Executor blocking) {
        windows.sort(Comparator.comparingLong(window -> window.offset));
        List<InputFile.Part> parts = new ArrayList<>(windows.size());
        for (Window window : windows) {
            parts.add(new InputFile.Part(window.offset, window.buffer.array(), 0, window.length));
        }
        CompletableFuture<?> read = file.read(parts, blocking);
        windows.forEach(window -> window.read = read);
        return read;
    }

    long end() {
        return offset + length;
    }

    CompletableFuture<?> read() {
        return read;
    }

    ByteBuffer bytes(long from, int count) {
        return ByteBuffer.wrap(buffer.array(), (int) (from - offset), count)
                .slice()
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Copies the bytes that both windows have. */
    void copyTo(Window other) {
        long from = Math.max(offset, other.offset);
        int count = (int) (Math.min(end(), other.end()) - from);
        if (count > 0) {
            System.arraycopy(
                    buffer.array(), (int) (from - offset), other.buffer.array(), (int) (from - other.offset), count);
        }
    }

    /** Gives the buffer back as soon as no read writes to it. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Closing does not throw.
    public void close() {
        read.whenComplete((done, failure) -> buffer.close());
    }
}
