package dev.sluice.internal.values;

import dev.sluice.batch.Batch;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.operator.SourceOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives literal rows, in order, on one driver. They stay on the heap, so that the plan holds nothing to close. */
public final class ValuesNode implements PlanNode {
    private final RowType type;
    private final List<? extends List<?>> rows;

    public ValuesNode(RowType type, List<? extends List<?>> rows) {
        this.type = type;
        // The round trip checks every value now, and copies those that the caller could still change.
        try (Pool pool = Pool.standalone("values");
                Batch checked = Batches.wrap(Block.ofRows(pool, type, rows))) {
            this.rows = checked.toRows();
        }
    }

    @Override
    public RowType outputType() {
        return type;
    }

    @Override
    public List<PlanNode> sources() {
        return List.of();
    }

    @Override
    public String label() {
        return "Values[" + rows.size() + " rows]";
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.start(1, "Values", Values::new);
    }

    private final class Values extends SourceOperator {
        private int nextRow;

        Values(OperatorContext context) {
            super(context);
        }

        @Override
        protected @Nullable Block nextOutput() {
            int from = nextRow;
            nextRow = Math.min(rows.size(), from + context.task().batchRows());
            return from == nextRow ? null : Block.ofRows(pool, type, rows.subList(from, nextRow));
        }

        @Override
        public boolean isFinished() {
            return nextRow == rows.size();
        }

        @Override
        protected void release() {}
    }
}
