package dev.sluice.internal.aggregate;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;

/** A source of the ids from 0 up to {@code rows}, which are stored nowhere. */
record Counting(long rows) implements PlanNode {
    @Override
    public RowType outputType() {
        return RowType.of("id", Type.BIGINT);
    }

    @Override
    public List<PlanNode> sources() {
        return List.of();
    }

    @Override
    public String label() {
        return "Counting";
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.start(builder.maxDrivers(), label(), operatorContext -> new BlockOperator(operatorContext) {
            private long next = context.driverIndex();

            @Override
            public boolean needsInput() {
                return false;
            }

            @Override
            protected Block nextOutput() {
                try (FixedBuilder ids = new FixedBuilder(pool, Type.BIGINT)) {
                    for (; next < rows && ids.size() < context.task().batchRows(); next += context.driverCount()) {
                        ids.appendLong(next);
                    }
                    return ids.size() == 0 ? null : Block.make(outputType(), ids.size(), column -> ids.build());
                }
            }

            @Override
            public boolean isFinished() {
                return next >= rows;
            }

            @Override
            protected void release() {}
        });
    }
}
