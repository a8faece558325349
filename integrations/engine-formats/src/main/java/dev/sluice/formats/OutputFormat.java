package dev.sluice.formats;

import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.formats.internal.write.WriteNode;
import dev.sluice.memory.MemoryPool;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** A file format with its options, in which rows can be written to a file or to a stream. Immutable and thread-safe. */
public final class OutputFormat {
    private final Encoder.Factory encoders;

    OutputFormat(Encoder.Factory encoders) {
        this.encoders = encoders;
    }

    /**
     * A step for {@link dev.sluice.dsl.PlanBuilder#then} that writes all rows to one file, in the plan's order if it has
     * one, and gives one row with their number, as the BIGINT {@code rows}.
     *
     * <p>The file is made or replaced, in one step, if and only if the task finishes. So read the results to their end: a
     * task that is closed sooner is cancelled.
     */
    public UnaryOperator<PlanNode> writeTo(Path file) {
        Objects.requireNonNull(file, "file");
        return source -> new WriteNode(source, encoders, file);
    }

    /**
     * Starts to write rows of one type to a stream. The caller closes the writer, and then the stream.
     *
     * @param memory is charged for what the writer holds back, such as a Parquet row group
     * @throws dev.sluice.error.SluiceException with {@code UNSUPPORTED_TYPE}, if the format cannot hold a column
     */
    public BatchWriter open(RowType type, OutputStream out, MemoryPool memory) {
        Objects.requireNonNull(out, "out");
        Objects.requireNonNull(memory, "memory");
        encoders.check(type);
        return new BatchWriter(encoders.within(memory.limitBytes()), type, out, memory);
    }
}
