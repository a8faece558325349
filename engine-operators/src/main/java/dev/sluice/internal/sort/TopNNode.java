package dev.sluice.internal.sort;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.SortKey;
import dev.sluice.internal.exchange.LocalExchange;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.List;
import java.util.Set;

/**
 * The first rows in an order: each driver finds its own, and one driver finds the first of those. It passes no run-time
 * filter down, since a row left out would let another in.
 */
public final class TopNNode extends UnaryNode {
    private final SortOrder order;
    private final long count;

    private TopNNode(PlanNode source, List<SortKey> keys, long count) {
        super(source, source.outputType());
        this.order = new SortOrder(source.outputType(), keys);
        this.count = count;
    }

    public static PlanNode of(PlanNode source, List<SortKey> keys, long count) {
        if (count < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "a top-N cannot keep a negative number of rows: " + count);
        }
        return new TopNNode(source, keys, count);
    }

    @Override
    public String label() {
        return "TopN[" + count + " by " + order + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return of(BuiltInNode.prune(source, order.withKeyColumns(needed)), order.keys(), count);
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        Pipeline input = builder.compile(source);
        if (input.driverCount() > 1) {
            input.add("PartialTopN", context -> new TopN(context, order, count));
        }
        return LocalExchange.gather(builder, input).add("TopN", context -> new TopN(context, order, count));
    }
}
