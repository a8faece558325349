package dev.sluice.formats.internal.storage;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** One version of one file, on any storage. It holds nothing open, and equals another if it is the same version. Thread-safe. */
public interface InputFile {
    /** The name in errors. */
    String name();

    long size();

    /**
     * Starts to fill {@code length} bytes of {@code target} from {@code at} on, and never waits: a call that blocks runs on
     * {@code blocking}. The future fails with a coded error that names the file, also if the range is not all there.
     */
    CompletableFuture<?> read(long offset, byte[] target, int at, int length, Executor blocking);
}
