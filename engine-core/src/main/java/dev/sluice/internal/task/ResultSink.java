package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.PROTOCOL_VIOLATION;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.SelectedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/** The last operator of a task: it gives each batch the plan's output type, and puts it in the result buffer. */
final class ResultSink implements Operator {
    /** Below this, what a selection pins is not worth a copy. */
    private static final long NEGLIGIBLE_BYTES = 4 << 10;

    private final OperatorContext context;
    private final Pool pool;
    private final RowType type;
    private final ResultBuffer results;
    private @Nullable Blocked full;
    private boolean finished;

    ResultSink(OperatorContext context, RowType type, ResultBuffer results) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.type = type;
        this.results = results;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (full != null) {
            full = results.awaitRoom();
        }
        return full;
    }

    @Override
    public boolean needsInput() {
        return !finished;
    }

    @Override
    public void addInput(Batch batch) {
        try (Block input = Batches.take(batch);
                Block typed = withOutputType(input)) {
            full = results.add(pinsMuchMoreThanItHolds(typed) ? typed.compact(pool) : typed.share());
            // Unread results cannot spill, so they pile up only while there is memory to spare.
            if (full == null && !context.tryReserve(typed.bytes())) {
                full = results.squeeze();
            }
        }
    }

    @Override
    public void noMoreInput() {
        finished = true;
    }

    @Override
    public @Nullable Batch getOutput() {
        return null;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    /** Columns go by name: a rewritten node may give more than it was asked for. */
    private Block withOutputType(Block block) {
        RowType given = block.type();
        int[] channels = new int[type.size()];
        for (int i = 0; i < channels.length; i++) {
            String name = type.name(i);
            if (!given.contains(name) || !given.type(name).equals(type.type(i))) {
                throw new SluiceException(
                        PROTOCOL_VIOLATION, "the plan promises rows of " + type + ", and gave " + given);
            }
            channels[i] = given.indexOf(name);
        }
        return block.project(type, channels);
    }

    private static boolean pinsMuchMoreThanItHolds(Block block) {
        long pinned = 0;
        for (int i = 0; i < block.type().size(); i++) {
            Vector column = block.column(i);
            pinned += (column instanceof SelectedVector selected ? selected.source() : column).bytes();
        }
        return pinned > 2 * block.bytes() + NEGLIGIBLE_BYTES;
    }
}
