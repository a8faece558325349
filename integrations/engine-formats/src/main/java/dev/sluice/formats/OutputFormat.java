package dev.sluice.formats;

import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.OutputStream;
import java.util.Objects;

/** A file format with its options, in which rows can be written to a file or to a stream. Immutable and thread-safe. */
public final class OutputFormat {
    private final Encoder.Factory encoders;

    OutputFormat(Encoder.Factory encoders) {
        this.encoders = encoders;
    }

    /**
     * Starts to write rows of one type to a stream, which stays the caller's to close.
     *
     * @param memory is charged for what the writer holds back, such as a Parquet row group
     * @throws dev.sluice.error.SluiceException with {@code UNSUPPORTED_TYPE}, if the format cannot hold a column
     */
    public BatchWriter open(RowType type, OutputStream out, MemoryPool memory) {
        Objects.requireNonNull(out, "out");
        Objects.requireNonNull(memory, "memory");
        encoders.check(type);
        return new BatchWriter(encoders, type, out, memory);
    }
}
