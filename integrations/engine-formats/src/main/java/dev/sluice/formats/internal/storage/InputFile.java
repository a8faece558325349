package dev.sluice.formats.internal.storage;

import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** One version of one file, on any storage. It holds nothing open, and equals another if it is the same version. Thread-safe. */
public interface InputFile {
    /** The name in errors. */
    String name();

    long size();

    /**
     * Starts to fill {@code length} bytes of {@code target} from {@code at} on, and never waits: a call that blocks runs on
     * {@code blocking}. The future fails with a coded error that names the file, also if the range is not all there. Once it
     * is done the target is left alone, so it refuses to be cancelled while bytes are being moved.
     */
    CompletableFuture<?> read(long offset, byte[] target, int at, int length, Executor blocking);

    /** The same for several parts, in the order of their offsets, which storage may fetch together. */
    default CompletableFuture<?> read(List<Part> parts, Executor blocking) {
        return CompletableFuture.allOf(parts.stream()
                .map(part -> read(part.offset, part.target, part.at, part.length, blocking))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Reads into a new array that is charged to nobody, so the caller bounds the range. */
    default CompletableFuture<byte[]> readAll(Range range, Executor blocking) {
        if (!range.isWithin(size()) || range.length() > Integer.MAX_VALUE - 8) {
            return CompletableFuture.failedFuture(ReadErrors.outside(this, range));
        }
        byte[] bytes = new byte[(int) range.length()];
        return read(range.offset(), bytes, 0, bytes.length, blocking).thenApply(done -> bytes);
    }

    /** A stream that blocks, for code on the blocking executor alone. It holds nothing open, and throws coded errors. */
    default InputStream openStream(Range range) {
        return new BlockingStream(this, range);
    }

    /** Some bytes of a file, and where they go. */
    final class Part {
        final long offset;
        final byte[] target;
        final int at;
        final int length;

        Part(long offset, byte[] target, int at, int length) {
            this.offset = offset;
            this.target = target;
            this.at = at;
            this.length = length;
        }

        Range range() {
            return new Range(offset, length);
        }
    }
}
