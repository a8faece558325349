package dev.sluice.internal.operator;

import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.List;

/** A built-in node with one source. It keeps its own type, so that asking a deep plan for it does not walk the plan. */
public abstract class UnaryNode implements BuiltInNode {
    protected final PlanNode source;
    private final RowType outputType;

    protected UnaryNode(PlanNode source, RowType outputType) {
        this.source = source;
        this.outputType = outputType;
    }

    @Override
    public final RowType outputType() {
        return outputType;
    }

    @Override
    public final List<PlanNode> sources() {
        return List.of(source);
    }
}
