package dev.sluice.formats.internal.write;

import dev.sluice.batch.Batch;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.io.OutputStream;

/** Turns batches of one type into the bytes of one file, on a stream that it never closes. For one thread at a time. */
public interface Encoder extends AutoCloseable {
    /** The batch stays the caller's, who keeps it open until {@link #drain} returns false. */
    void write(Batch batch) throws IOException;

    /** Writes what is held back and the end of the file, which is valid also if it has no rows. */
    void finish() throws IOException;

    /**
     * Does a bounded step of the work that {@link #write} or {@link #finish} has put off, and returns whether there is more.
     * It is called after each of them until it returns false.
     */
    default boolean drain() throws IOException {
        return false;
    }

    /** Frees what is held, and writes nothing. */
    @Override
    void close();

    /** One format, with its options. Thread-safe. */
    interface Factory {
        /** Throws {@code UNSUPPORTED_TYPE} if the format cannot hold a column. */
        void check(RowType type);

        /** The same format, with encoders that hold back no more than a small part of this limit. */
        default Factory within(long memoryLimit) {
            return this;
        }

        /** What the encoder holds between calls is charged to {@code memory}. */
        Encoder open(RowType type, OutputStream out, MemoryPool memory) throws IOException;
    }
}
