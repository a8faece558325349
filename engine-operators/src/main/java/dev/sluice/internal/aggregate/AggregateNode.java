package dev.sluice.internal.aggregate;

import dev.sluice.expression.Aggregate;
import dev.sluice.internal.accumulate.AggregateFunctions;
import dev.sluice.internal.accumulate.BoundFunction;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Groups rows by keys and computes aggregates. Its output is the keys, then the aggregates. Immutable. */
public final class AggregateNode implements BuiltInNode {
    private enum Step {
        COMPLETE("Aggregate"),
        PARTIAL("PartialAggregate"),
        FINAL("FinalAggregate");

        final String title;

        Step(String title) {
            this.title = title;
        }
    }

    private final Step step;
    private final PlanNode source;
    private final List<String> keys;
    private final List<Call> calls;
    private final Thresholds thresholds;
    private final RowType outputType;

    private AggregateNode(Step step, PlanNode source, List<String> keys, List<Call> calls, Thresholds thresholds) {
        this.step = step;
        this.source = source;
        this.keys = List.copyOf(keys);
        this.calls = List.copyOf(calls);
        this.thresholds = thresholds;
        List<Type> types = calls.stream()
                .map(Call::function)
                .map(step == Step.PARTIAL ? BoundFunction::intermediateType : BoundFunction::resultType)
                .toList();
        this.outputType = source.outputType()
                .select(keys)
                .and(RowType.of(calls.stream().map(Call::name).toList(), types));
    }

    /** From rows to results. */
    public static PlanNode complete(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        return overRows(Step.COMPLETE, source, keys, aggregates);
    }

    /** From rows to intermediate values. A key may come out any number of times. */
    public static PlanNode partial(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        return overRows(Step.PARTIAL, source, keys, aggregates);
    }

    /** From intermediate values, in the columns named as the aggregates, to results. */
    public static PlanNode merge(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        List<Call> calls = new ArrayList<>();
        for (Aggregate aggregate : aggregates) {
            String name = aggregate.name();
            Type type = source.outputType().type(name);
            calls.add(new Call(
                    name, AggregateFunctions.forIntermediate(aggregate.function(), name, type), List.of(name)));
        }
        return new AggregateNode(Step.FINAL, source, keys, calls, Thresholds.DEFAULT);
    }

    private static PlanNode overRows(Step step, PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        Arguments arguments = new Arguments(source, keys, aggregates);
        PlanNode input = arguments.input();
        List<Call> calls = new ArrayList<>();
        for (Aggregate aggregate : aggregates) {
            List<String> columns =
                    aggregate.arguments().stream().map(arguments::columnOf).toList();
            List<Type> types = columns.stream().map(input.outputType()::type).toList();
            calls.add(
                    new Call(aggregate.name(), AggregateFunctions.forArguments(aggregate.function(), types), columns));
        }
        return new AggregateNode(step, input, keys, calls, Thresholds.DEFAULT);
    }

    AggregateNode with(Thresholds changed) {
        return new AggregateNode(step, source, keys, calls, changed);
    }

    @Override
    public RowType outputType() {
        return outputType;
    }

    @Override
    public List<PlanNode> sources() {
        return List.of(source);
    }

    @Override
    public String label() {
        return step.title + (keys.isEmpty() ? "" : "[by " + SyntaxText.shortened(String.join(", ", keys)) + "]");
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<Call> kept =
                calls.stream().filter(call -> needed.contains(call.name())).toList();
        Set<String> read = new HashSet<>(keys);
        kept.forEach(call -> read.addAll(call.inputs()));
        return new AggregateNode(step, BuiltInNode.prune(source, read), keys, kept, thresholds);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return keys.contains(filter.column())
                ? new AggregateNode(step, BuiltInNode.push(source, filter), keys, calls, thresholds)
                : this;
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        StateLayout layout = new StateLayout(source.outputType(), keys, calls, step == Step.FINAL, outputType);
        Pipeline pipeline = builder.compile(source);
        if (step == Step.PARTIAL) {
            return pipeline.add(step.title, context -> new PartialAggregateOperator(context, layout, thresholds));
        }
        int drivers = pipeline.drivers();
        Shared<MergeBridge> bridge = builder.share(pipeline, node -> new MergeBridge(node.task(), drivers));
        return pipeline.add(step.title, context -> new AggregateOperator(context, layout, thresholds, bridge));
    }
}
