package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.FILE_NOT_FOUND;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.error.SluiceException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;

/** The coded errors of storage, each of which names its file. */
public final class ReadErrors {
    private ReadErrors() {}

    /** An error that has a code already keeps it. */
    public static SluiceException failed(String name, Throwable thrown) {
        Throwable cause = thrown;
        while ((cause instanceof CompletionException || cause instanceof ExecutionException)
                && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof SluiceException coded) {
            return coded;
        }
        if (cause instanceof NoSuchFileException) {
            return new SluiceException(FILE_NOT_FOUND, "there is no file or folder " + name);
        }
        return new SluiceException(
                cause instanceof RejectedExecutionException ? REJECTED : SOURCE_FAILED, "cannot read " + name, cause);
    }

    /** Waits for a read. An interrupt cancels it, and stays set. */
    public static <T> T await(CompletableFuture<T> read, String name) {
        try {
            return read.get();
        } catch (ExecutionException e) {
            throw failed(name, e);
        } catch (InterruptedException e) {
            read.cancel(true);
            Thread.currentThread().interrupt();
            throw new SluiceException(CANCELED, "the thread was interrupted while it read " + name);
        }
    }

    static SluiceException outside(InputFile file, Range range) {
        return new SluiceException(
                MALFORMED_FILE,
                file.name() + " has " + file.size() + " bytes, but claims " + range.length() + " at offset "
                        + range.offset());
    }
}
