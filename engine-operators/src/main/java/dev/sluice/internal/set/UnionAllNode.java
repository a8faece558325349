package dev.sluice.internal.set;

import dev.sluice.internal.exchange.LocalExchange;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The rows of all its sources, which run at once. Each source is a projection to exactly this node's columns. */
final class UnionAllNode implements BuiltInNode {
    private final List<PlanNode> sources;

    UnionAllNode(List<PlanNode> sources) {
        this.sources = List.copyOf(sources);
    }

    @Override
    public RowType outputType() {
        return sources.get(0).outputType();
    }

    @Override
    public List<PlanNode> sources() {
        return sources;
    }

    @Override
    public String label() {
        return "UnionAll";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<PlanNode> pruned = new ArrayList<>();
        for (PlanNode source : sources) {
            pruned.add(BuiltInNode.prune(source, needed));
        }
        return new UnionAllNode(pruned);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        List<PlanNode> filtered = new ArrayList<>();
        for (PlanNode source : sources) {
            filtered.add(BuiltInNode.push(source, filter));
        }
        return new UnionAllNode(filtered);
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        List<Pipeline> inputs = new ArrayList<>();
        for (PlanNode source : sources) {
            inputs.add(builder.compile(source));
        }
        return LocalExchange.combine(builder, inputs);
    }
}
