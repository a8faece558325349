package dev.sluice.formats.internal.write;

import static dev.sluice.error.ErrorCode.WRITE_FAILED;
import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes its input into a {@link FileSink}, one step for each call, and counts the rows once they are on the disk. */
final class WriteOperator implements Operator {
    /** What the next call does. */
    private enum Step {
        OPEN,
        TAKE,
        WRITE,
        DRAIN,
        FINISH,
        DRAIN_LAST,
        COUNT,
        NOTHING
    }

    private final OperatorContext context;
    private final RowType type;
    private final Encoder.Factory encoders;
    private final FileSink file;
    private Step next = Step.OPEN;
    private @Nullable Encoder encoder;
    private @Nullable Batch input;
    private long rows;

    WriteOperator(OperatorContext context, RowType type, Encoder.Factory encoders, FileSink file) {
        this.context = context;
        this.type = type;
        this.encoders = encoders.within(context.task().memoryLimit());
        this.file = file;
    }

    @Override
    public void initialize() {
        file.start(context.memory());
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return file.isBlocked();
    }

    @Override
    public boolean needsInput() {
        return next == Step.TAKE;
    }

    @Override
    public void addInput(Batch batch) {
        try (batch) {
            // A source that was rewritten may give more columns than it was asked for.
            input = Batch.of(
                    type,
                    batch.rowCount(),
                    type.names().stream().map(batch::column).toList());
            rows += batch.rowCount();
            next = Step.WRITE;
        }
    }

    @Override
    public void noMoreInput() {
        next = Step.FINISH;
    }

    @Override
    public @Nullable Batch getOutput() {
        if (next == Step.TAKE || next == Step.NOTHING) {
            return null;
        }
        if (next == Step.COUNT) {
            next = Step.NOTHING;
            context.count("writtenBytes", file.size());
            return Batch.ofRows(context.memory(), WriteNode.OUTPUT, List.of(List.of(rows)));
        }
        // An encoder cannot wait for memory, so this has others spill first: for a batch encoded, and again in the
        // queue.
        if (context.reserve(2 * context.task().batchBytes())) {
            try {
                next = encode();
            } catch (IOException e) {
                throw new SluiceException(WRITE_FAILED, "could not encode the rows", e);
            }
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return next == Step.NOTHING;
    }

    @Override
    public void close() {
        closeInput();
        closeEncoder();
    }

    private Step encode() throws IOException {
        if (next == Step.OPEN) {
            encoder = encoders.open(type, file, context.memory());
            return Step.TAKE;
        }
        Encoder open = requireNonNull(encoder);
        if (next == Step.WRITE) {
            open.write(requireNonNull(input));
            return Step.DRAIN;
        }
        if (next == Step.FINISH) {
            open.finish();
            return Step.DRAIN_LAST;
        }
        if (open.drain()) {
            return next;
        }
        if (next == Step.DRAIN) {
            closeInput();
            return Step.TAKE;
        }
        closeEncoder();
        file.end();
        return Step.COUNT;
    }

    private void closeInput() {
        if (input != null) {
            input.close();
            input = null;
        }
    }

    private void closeEncoder() {
        if (encoder != null) {
            encoder.close();
            encoder = null;
        }
    }
}
