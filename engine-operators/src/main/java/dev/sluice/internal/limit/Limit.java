package dev.sluice.internal.limit;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Skips some of one driver's rows and passes on some more, without a copy. It is finished as soon as it has. */
final class Limit extends BlockOperator {
    private long toSkip;
    private long toPass;

    Limit(OperatorContext context, long offset, long count) {
        super(context);
        this.toSkip = offset;
        this.toPass = count;
    }

    @Override
    public boolean needsInput() {
        return toPass > 0 && super.needsInput();
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (input() == null) {
            return null;
        }
        try (Block block = takeInput()) {
            int skipped = (int) Math.min(toSkip, block.rowCount());
            int passed = (int) Math.min(toPass, block.rowCount() - skipped);
            toSkip -= skipped;
            toPass -= passed;
            if (passed == 0) {
                context.reportProgress();
                return null;
            }
            return block.slice(skipped, passed);
        }
    }

    @Override
    public boolean isFinished() {
        return toPass == 0 || inputEnded();
    }

    @Override
    protected void release() {}
}
