package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Thrift;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.parquet.format.FileMetaData;

/**
 * The end of a file, parsed but not yet checked.
 *
 * @param offset where it starts, and so where the pages and indexes end
 */
record Footer(FileMetaData metadata, long offset) {
    static final int MAGIC_BYTES = 4;

    private static final int MAX_BYTES = 64 << 20;
    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED_MAGIC = "PARE";

    /** The footer's length, then the magic. */
    private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;

    /** Enough for most footers, so that one request gets them. */
    private static final int TAIL_BYTES = 64 << 10;

    static CompletableFuture<Footer> read(InputFile file, Executor blocking) {
        if (file.size() < MAGIC_BYTES + TRAILER_BYTES) {
            return CompletableFuture.failedFuture(
                    malformed(file, "is not a Parquet file: it has only " + file.size() + " bytes"));
        }
        long length = Math.min(file.size(), TAIL_BYTES);
        return file.readAll(new Range(file.size() - length, length), blocking)
                .thenCompose(tail -> fromTail(file, tail, blocking));
    }

    private static CompletableFuture<Footer> fromTail(InputFile file, byte[] tail, Executor blocking) {
        String magic = magic(tail, tail.length - MAGIC_BYTES);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw encrypted(file);
        }
        if (!magic.equals(MAGIC)) {
            return file.readAll(new Range(0, MAGIC_BYTES), blocking).thenApply(head -> {
                throw malformed(
                        file,
                        magic(head, 0).equals(MAGIC)
                                ? "starts as a Parquet file but has no footer: it is truncated, or still being written"
                                : "is not a Parquet file: it neither starts nor ends with " + MAGIC);
            });
        }
        int trailer = tail.length - TRAILER_BYTES;
        int length = checkedLength(
                file,
                Integer.toUnsignedLong(
                        ByteBuffer.wrap(tail).order(LITTLE_ENDIAN).getInt(trailer)));
        long offset = file.size() - TRAILER_BYTES - length;
        // A long footer takes too long to parse on a driver's thread, or on one of the host's.
        return length <= trailer
                ? CompletableFuture.completedFuture(
                        parse(file, new ByteArrayInputStream(tail, trailer - length, length), offset))
                : file.readAll(new Range(offset, length), blocking)
                        .thenApplyAsync(bytes -> parse(file, new ByteArrayInputStream(bytes), offset), blocking);
    }

    private static int checkedLength(InputFile file, long length) {
        if (length > file.size() - MAGIC_BYTES - TRAILER_BYTES) {
            throw malformed(file, "has " + file.size() + " bytes, but claims a footer of " + length);
        }
        if (length > MAX_BYTES) {
            throw new SluiceException(
                    UNSUPPORTED_FILE,
                    file.name() + " has a footer of " + length + " bytes, and the limit is " + MAX_BYTES);
        }
        return (int) length;
    }

    private static Footer parse(InputFile file, ByteArrayInputStream bytes, long offset) {
        FileMetaData metadata;
        try {
            metadata = Thrift.read(bytes, new FileMetaData());
        } catch (IOException e) {
            throw malformed(file, "has a footer that cannot be read: " + e.getMessage());
        }
        if (metadata.isSetEncryption_algorithm()) {
            throw encrypted(file);
        }
        return new Footer(metadata, offset);
    }

    private static String magic(byte[] bytes, int at) {
        return new String(bytes, at, MAGIC_BYTES, ISO_8859_1);
    }

    private static SluiceException malformed(InputFile file, String predicate) {
        return new SluiceException(MALFORMED_FILE, file.name() + " " + predicate);
    }

    private static SluiceException encrypted(InputFile file) {
        return new SluiceException(
                UNSUPPORTED_FILE, file.name() + " is encrypted, and encrypted Parquet files are not supported");
    }
}
