package dev.sluice.internal.remote;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.operator.ReadsInOrder;
import dev.sluice.internal.sort.SortOrder;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.plan.SplitQueue;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the remote splits that the host adds: on all drivers as pages come or, given an order, merged on one. */
public final class ExchangeNode implements PlanNode, ReadsInOrder {
    private final RowType type;
    private final String splitInput;
    private final @Nullable SortOrder order;

    private ExchangeNode(RowType type, String splitInput, @Nullable SortOrder order) {
        this.type = Objects.requireNonNull(type, "type");
        this.splitInput = Objects.requireNonNull(splitInput, "splitInput");
        this.order = order;
    }

    public static PlanNode unordered(RowType type, String splitInput) {
        return new ExchangeNode(type, splitInput, null);
    }

    public static PlanNode merging(RowType type, String splitInput, List<SortKey> keys) {
        return new ExchangeNode(type, splitInput, new SortOrder(type, keys));
    }

    @Override
    public boolean needsOrder() {
        return order != null;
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
        return order == null ? "Exchange[" + splitInput + "]" : "MergeExchange[" + splitInput + " by " + order + "]";
    }

    @Override
    public Optional<String> splitInput() {
        return Optional.of(splitInput);
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        SortOrder merged = order;
        Shared<SplitQueue> splits = builder.hostSplits();
        // The operators are made after this returns, but the state cannot be declared before its pipeline is.
        List<Shared<ExchangeClient>> client = new ArrayList<>(1);
        Pipeline pipeline = merged == null
                ? builder.start(
                        builder.maxDrivers(),
                        "Exchange",
                        context -> new Exchange(context, context.shared(client.get(0))))
                : builder.start(
                        1, "MergeExchange", context -> new Merge(context, merged, context.shared(client.get(0))));
        client.add(builder.share(pipeline, node -> new ExchangeClient(node, type, merged != null, splits)));
        return pipeline;
    }
}
