package dev.sluice.stress.race;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes rows on, and has a spill of a few steps to do that touches no disk, so that a race takes many samples. */
record Ballast(PlanNode source) implements PlanNode {
    @Override
    public RowType outputType() {
        return source.outputType();
    }

    @Override
    public List<PlanNode> sources() {
        return List.of(source);
    }

    @Override
    public String label() {
        return "Ballast";
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.compile(source).add(label(), Carrier::new);
    }

    private static final class Carrier extends BlockOperator {
        private int stepsLeft = 3;

        Carrier(OperatorContext context) {
            super(context);
        }

        @Override
        protected @Nullable Block nextOutput() {
            return input() == null ? null : takeInput();
        }

        @Override
        protected long bytesToSpill() {
            return stepsLeft;
        }

        @Override
        protected boolean spillStep() {
            return --stepsLeft > 0;
        }

        @Override
        public boolean isFinished() {
            return inputEnded();
        }

        @Override
        protected void release() {}
    }
}
