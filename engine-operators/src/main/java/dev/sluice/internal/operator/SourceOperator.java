package dev.sluice.internal.operator;

import dev.sluice.operator.OperatorContext;

/** The first operator of a pipeline, which takes no input. */
public abstract class SourceOperator extends BlockOperator {
    protected SourceOperator(OperatorContext context) {
        super(context);
    }

    @Override
    public final boolean needsInput() {
        return false;
    }
}
