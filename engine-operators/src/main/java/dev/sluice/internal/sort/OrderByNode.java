package dev.sluice.internal.sort;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.List;
import java.util.Set;

/** Orders all rows. The drivers of its source do the sorting, and a pipeline of one driver carries the result. */
public final class OrderByNode extends UnaryNode {
    private final SortOrder order;

    private OrderByNode(PlanNode source, List<SortKey> keys) {
        super(source, source.outputType());
        this.order = new SortOrder(source.outputType(), keys);
    }

    public static PlanNode of(PlanNode source, List<SortKey> keys) {
        return new OrderByNode(source, keys);
    }

    /** A node with only the first {@code count} of this one's rows. */
    public PlanNode first(long count) {
        return TopNNode.of(source, order.keys(), count);
    }

    @Override
    public String label() {
        return "OrderBy[" + order + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return of(BuiltInNode.prune(source, order.withKeyColumns(needed)), order.keys());
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return of(BuiltInNode.push(source, filter), order.keys());
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        Pipeline input = builder.compile(source);
        int drivers = input.driverCount();
        Shared<SharedSort> shared = builder.share(input, node -> new SharedSort(node.task(), order, drivers));
        input.end("Sort", context -> new SortSink(context, order, context.shared(shared)));
        return builder.start(1, "SortedRows", context -> new SortSource(context, order, context.shared(shared)));
    }
}
