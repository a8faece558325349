package dev.sluice.internal.exchange;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;

/** Appends to each row which driver saw it, and of how many. Drivers from {@code firstToQuit} on finish at once. */
public record DriverTag(PlanNode source, int firstToQuit) implements PlanNode {
    public DriverTag(PlanNode source) {
        this(source, Integer.MAX_VALUE);
    }

    @Override
    public RowType outputType() {
        return source.outputType().and("driver", Type.INTEGER).and("drivers", Type.INTEGER);
    }

    @Override
    public List<PlanNode> sources() {
        return List.of(source);
    }

    @Override
    public String label() {
        return "DriverTag";
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.compile(source).add("DriverTag", context -> new Tag(context, outputType(), firstToQuit));
    }

    private static final class Tag extends BlockOperator {
        private final RowType type;
        private final boolean quits;

        Tag(OperatorContext context, RowType type, int firstToQuit) {
            super(context);
            this.type = type;
            this.quits = context.driverIndex() >= firstToQuit;
        }

        @Override
        protected Block nextOutput() {
            if (input() == null) {
                return null;
            }
            try (Block block = takeInput()) {
                int own = block.type().size();
                int[] tags = {context.driverIndex(), context.driverCount()};
                return Block.make(
                        type,
                        block.rowCount(),
                        column -> column < own
                                ? block.column(column).retain()
                                : Vectors.constant(pool, Type.INTEGER, tags[column - own], block.rowCount()));
            }
        }

        @Override
        public boolean needsInput() {
            return !quits && super.needsInput();
        }

        @Override
        public boolean isFinished() {
            return quits || inputEnded();
        }

        @Override
        protected void release() {}
    }
}
