package dev.sluice.internal.operator;

import dev.sluice.batch.Batch;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operator that works on blocks. Input only waits here, and is closed if the task ends first; all work happens in
 * {@link #nextOutput}, which can leave the input where it is while it waits for memory or gives several outputs.
 */
public abstract class BlockOperator implements Operator {
    protected final OperatorContext context;
    protected final Pool pool;

    private @Nullable Block input;
    private boolean noMoreInput;
    private volatile long spillableBytes;

    protected BlockOperator(OperatorContext context) {
        this.context = context;
        this.pool = Pool.of(context.memory());
    }

    /** Hands over at least one row, or returns null. */
    protected abstract @Nullable Block nextOutput();

    /** Frees what the subclass holds. */
    protected abstract void release();

    /** What spilling would free. It is asked after every call that does work, so it must be cheap. */
    protected long bytesToSpill() {
        return 0;
    }

    /** See {@link Operator#spill}. */
    protected boolean spillStep() {
        return false;
    }

    /** The waiting input, borrowed. */
    protected final @Nullable Block input() {
        return input;
    }

    /** Hands over the waiting input, which makes room for the next. */
    protected final Block takeInput() {
        Block taken = Objects.requireNonNull(input, "no input is waiting");
        input = null;
        return taken;
    }

    /** Whether all input has arrived and been taken. */
    protected final boolean inputEnded() {
        return noMoreInput && input == null;
    }

    @Override
    public boolean needsInput() {
        return input == null && !noMoreInput;
    }

    @Override
    public final void addInput(Batch batch) {
        input = Batches.take(batch);
    }

    @Override
    public final void noMoreInput() {
        noMoreInput = true;
    }

    @Override
    public final @Nullable Batch getOutput() {
        Block output = nextOutput();
        publishSpillableBytes();
        return output == null ? null : Batches.wrap(output);
    }

    @Override
    public long spillableBytes() {
        return spillableBytes;
    }

    @Override
    public final boolean spill() {
        boolean more = spillStep();
        publishSpillableBytes();
        return more;
    }

    @Override
    public final void close() {
        if (input != null) {
            takeInput().close();
        }
        release();
    }

    private void publishSpillableBytes() {
        long bytes = bytesToSpill();
        if (bytes != spillableBytes) {
            spillableBytes = bytes;
        }
    }
}
