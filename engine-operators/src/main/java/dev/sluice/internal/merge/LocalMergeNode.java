package dev.sluice.internal.merge;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.SortKey;
import dev.sluice.internal.exchange.BlockStreams;
import dev.sluice.internal.exchange.LocalExchange;
import dev.sluice.internal.exchange.LocalExchangeNode;
import dev.sluice.internal.join.HashJoinNode;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.ReadsInOrder;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.sort.OrderByNode;
import dev.sluice.internal.sort.PartialOrderByNode;
import dev.sluice.internal.sort.SortOrder;
import dev.sluice.internal.sort.TopNNode;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.List;
import java.util.Set;

/** Merges the rows of its source's drivers, each of which gives them in order, onto one driver. */
public final class LocalMergeNode extends UnaryNode implements ReadsInOrder {
    private final SortOrder order;

    private LocalMergeNode(PlanNode source, List<SortKey> keys) {
        super(source, source.outputType());
        this.order = new SortOrder(source.outputType(), keys);
    }

    public static PlanNode of(PlanNode source, List<SortKey> keys) {
        refuseUnordered(source);
        return new LocalMergeNode(source, keys);
    }

    @Override
    public String label() {
        return "LocalMerge[" + order + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return new LocalMergeNode(BuiltInNode.prune(source, order.withKeyColumns(needed)), order.keys());
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return new LocalMergeNode(BuiltInNode.push(source, filter), order.keys());
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        Pipeline input = builder.compile(source);
        if (input.driverCount() == 1) {
            return input;
        }
        Shared<? extends BlockStreams> streams = LocalExchange.separate(builder, input);
        return builder.start(1, "LocalMerge", context -> new Merge(context, order, context.shared(streams)));
    }

    /**
     * A repartition keeps no order, and could fill up with one driver's rows while the merge waits for another's. The same
     * goes for a join whose drivers wait for each other.
     */
    private static void refuseUnordered(PlanNode source) {
        PlanNode node = source;
        while (!(node instanceof LocalExchangeNode)
                && !sorts(node)
                && !node.sources().isEmpty()) {
            if (node instanceof HashJoinNode join && join.endsWithBuildRows()) {
                throw new SluiceException(
                        INVALID_PLAN, join.label() + " leaves no order to merge. Put partialOrderBy between the two.");
            }
            node = node.sources().get(0);
        }
        if (node instanceof LocalExchangeNode exchange && !exchange.isGather()) {
            throw new SluiceException(
                    INVALID_PLAN, "a repartition leaves no order to merge. Put partialOrderBy between the two.");
        }
    }

    private static boolean sorts(PlanNode node) {
        return node instanceof PartialOrderByNode || node instanceof OrderByNode || node instanceof TopNNode;
    }
}
