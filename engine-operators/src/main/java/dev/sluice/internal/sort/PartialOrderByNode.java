package dev.sluice.internal.sort;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.List;
import java.util.Set;

/** Orders each driver's rows apart from the others', for a merge. It is a top-N that keeps every row. */
public final class PartialOrderByNode extends UnaryNode {
    private final SortOrder order;

    public PartialOrderByNode(PlanNode source, List<SortKey> keys) {
        super(source, source.outputType());
        this.order = new SortOrder(source.outputType(), keys);
    }

    @Override
    public String label() {
        return "PartialOrderBy[" + order + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return new PartialOrderByNode(BuiltInNode.prune(source, order.withKeyColumns(needed)), order.keys());
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return new PartialOrderByNode(BuiltInNode.push(source, filter), order.keys());
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.compile(source).add("PartialOrderBy", context -> new TopN(context, order, Long.MAX_VALUE));
    }
}
