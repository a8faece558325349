package dev.sluice.internal.aggregate;

import dev.sluice.expression.Aggregate;
import dev.sluice.internal.accumulate.AggregateFunctions;
import dev.sluice.internal.accumulate.BoundFunction;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.project.Deferral;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Groups rows by keys and computes aggregates. Its output is the keys, then the aggregates. Immutable. */
public final class AggregateNode extends UnaryNode {
    /** What a node gives. Each of its calls says whether it reads rows or intermediate values. */
    public enum Step {
        /** Results. */
        COMPLETE("Aggregate", false),
        /** Intermediate values, for a key any number of times. */
        PARTIAL("PartialAggregate", true),
        /** Intermediate values, for each key once. */
        DISTINCT("DistinctAggregate", true),
        /** Results, from the output of a partial step. */
        FINAL("FinalAggregate", false);

        private final String title;
        private final boolean givesIntermediates;

        Step(String title, boolean givesIntermediates) {
            this.title = title;
            this.givesIntermediates = givesIntermediates;
        }
    }

    private final Step step;
    private final List<String> keys;
    private final List<Call> calls;
    private final Thresholds thresholds;

    /** The layout when nothing is deferred, which all tasks share. The first to need it makes it. */
    private volatile @Nullable StateLayout plainLayout;

    private AggregateNode(Step step, PlanNode source, List<String> keys, List<Call> calls, Thresholds thresholds) {
        super(source, StateLayout.outputType(source.outputType(), keys, calls, step.givesIntermediates));
        this.step = step;
        this.keys = List.copyOf(keys);
        this.calls = List.copyOf(calls);
        this.thresholds = thresholds;
    }

    public static PlanNode of(Step step, PlanNode source, List<String> keys, List<Call> calls) {
        return new AggregateNode(step, source, keys, calls, Thresholds.DEFAULT);
    }

    /** From rows to results, in one node. */
    public static PlanNode complete(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        Arguments arguments = new Arguments(source, keys, aggregates);
        return of(Step.COMPLETE, arguments.input(), keys, arguments.calls());
    }

    /** From rows to intermediate values. A key may come out any number of times. */
    public static PlanNode partial(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        Arguments arguments = new Arguments(source, keys, aggregates);
        return of(Step.PARTIAL, arguments.input(), keys, arguments.calls());
    }

    /** From intermediate values, in the columns named as the aggregates, to results. */
    public static PlanNode merge(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        List<Call> calls = new ArrayList<>();
        for (Aggregate aggregate : aggregates) {
            String name = aggregate.name();
            BoundFunction function = AggregateFunctions.forIntermediate(
                    aggregate, source.outputType().type(name));
            calls.add(new Call(name, function, List.of(name), null, true));
        }
        return of(Step.FINAL, source, keys, calls);
    }

    /** The label of any kind of aggregation. */
    public static String label(String title, List<String> keys) {
        return title + (keys.isEmpty() ? "" : "[by " + SyntaxText.shortened(String.join(", ", keys)) + "]");
    }

    @Override
    public String label() {
        return label(step.title, keys);
    }

    AggregateNode with(Thresholds changed) {
        return new AggregateNode(step, source, keys, calls, changed);
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<Call> kept = Call.needed(calls, needed);
        return new AggregateNode(step, BuiltInNode.prune(source, Call.columnsOf(keys, kept)), keys, kept, thresholds);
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
        Deferral deferral = Deferral.of(source, Call.onlyTotalled(keys, calls), builder.task());
        StateLayout layout = layoutFor(deferral);
        Pipeline input = builder.compile(deferral.source());
        return step == Step.PARTIAL
                ? input.add(step.title, context -> new PartialAggregateOperator(context, layout, thresholds))
                : addOperators(builder, input, step.title, layout, thresholds);
    }

    /** Adds the operators that give each key of a pipeline's rows once, for another node. */
    public static Pipeline addOperators(PipelineBuilder builder, Pipeline input, StateLayout layout) {
        return addOperators(builder, input, Step.COMPLETE.title, layout, Thresholds.DEFAULT);
    }

    private StateLayout layoutFor(Deferral deferral) {
        boolean plain = deferral.source() == source;
        StateLayout layout = plain ? plainLayout : null;
        if (layout == null) {
            layout = new StateLayout(
                    deferral.source().outputType(), deferral.formulas(), keys, calls, step.givesIntermediates);
            if (plain) {
                plainLayout = layout;
            }
        }
        return layout;
    }

    private static Pipeline addOperators(
            PipelineBuilder builder, Pipeline input, String title, StateLayout layout, Thresholds thresholds) {
        int drivers = input.driverCount();
        Shared<MergeBridge> bridge = builder.share(input, node -> new MergeBridge(node.task(), drivers));
        OperatorFactory reducer = context -> new AggregateOperator(context, layout, thresholds, bridge);
        if (drivers == 1) {
            return input.add(title, reducer);
        }
        input.end(title, reducer);
        return builder.start(drivers, "MergeGroups", context -> new MergeOperator(context, layout, thresholds, bridge));
    }
}
