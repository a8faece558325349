package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A file of any {@code java.nio} file system.
 *
 * <p>Each job opens a channel of its own, which costs microseconds. So no descriptor outlives a read, and an interrupt,
 * which closes a channel, harms no other task.
 *
 * @param doubt zero, or else a number that no other listing has, if the file was so new that a second write could have
 *     left its time of modification the same
 */
public record PathFile(
        Path path, long size, FileTime modified, @Nullable Object key, long doubt) implements InputFile {
    /** The JDK reads through a direct buffer of the read's size, which each thread then keeps. */
    private static final int SLICE = 128 << 10;

    private static final long FINE_CLOCK_MILLIS = 20;
    private static final long COARSE_CLOCK_MILLIS = 2000;
    private static final AtomicLong doubts = new AtomicLong();

    public static PathFile of(Path path, BasicFileAttributes attributes) {
        FileTime modified = attributes.lastModifiedTime();
        long tick = modified.toMillis() % 1000 == 0 ? COARSE_CLOCK_MILLIS : FINE_CLOCK_MILLIS;
        boolean recent = Math.abs(System.currentTimeMillis() - modified.toMillis()) <= tick;
        return new PathFile(
                path, attributes.size(), modified, attributes.fileKey(), recent ? doubts.incrementAndGet() : 0);
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public CompletableFuture<?> read(long offset, byte[] target, int at, int length, Executor blocking) {
        return read(List.of(new Part(offset, target, at, length)), blocking);
    }

    @Override
    public CompletableFuture<?> read(List<Part> parts, Executor blocking) {
        Job job = new Job(parts);
        try {
            blocking.execute(job);
        } catch (RejectedExecutionException e) {
            job.completeExceptionally(ReadErrors.failed(name(), e));
        }
        return job;
    }

    private void fill(List<Part> parts) throws IOException {
        boolean whole = true;
        try (SeekableByteChannel channel = Files.newByteChannel(path)) {
            for (Part part : parts) {
                if (!part.range().isWithin(size)) {
                    throw ReadErrors.outside(this, part.range());
                }
                whole = whole && fill(channel, part);
            }
        }
        // Looked at last, so that it vouches for the bytes that were read.
        BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
        if (!whole
                || now.size() != size
                || !now.lastModifiedTime().equals(modified)
                || !Objects.equals(now.fileKey(), key)) {
            throw new SluiceException(SOURCE_FAILED, name() + " changed while it was read. Run the query again.");
        }
    }

    private static boolean fill(SeekableByteChannel channel, Part part) throws IOException {
        channel.position(part.offset);
        for (int done = 0; done < part.length; ) {
            int count = channel.read(ByteBuffer.wrap(part.target, part.at + done, Math.min(SLICE, part.length - done)));
            if (count < 0) {
                return false;
            }
            done += count;
        }
        return true;
    }

    /** A read that can be cancelled until it starts. */
    private final class Job extends CompletableFuture<Boolean> implements Runnable {
        private final List<Part> parts;
        private final AtomicBoolean claimed = new AtomicBoolean();

        Job(List<Part> parts) {
            this.parts = parts;
        }

        @Override
        public void run() {
            if (claimed.getAndSet(true)) {
                return;
            }
            try {
                fill(parts);
                complete(true);
            } catch (IOException | RuntimeException | Error e) {
                completeExceptionally(ReadErrors.failed(name(), e));
            }
        }

        @Override
        public boolean cancel(boolean interrupt) {
            return claimed.getAndSet(true) ? isCancelled() : super.cancel(interrupt);
        }
    }
}
