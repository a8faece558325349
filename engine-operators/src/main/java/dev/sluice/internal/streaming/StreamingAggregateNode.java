package dev.sluice.internal.streaming;

import dev.sluice.expression.Aggregate;
import dev.sluice.internal.aggregate.AggregateNode;
import dev.sluice.internal.aggregate.Arguments;
import dev.sluice.internal.aggregate.Call;
import dev.sluice.internal.aggregate.StateLayout;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.ReadsInOrder;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Set;

/**
 * Aggregates input whose equal keys are neighbours, and gives the groups in the order in which they came. Rows have no
 * order on several drivers, so there it runs as a hash aggregation. Immutable.
 */
public final class StreamingAggregateNode extends UnaryNode implements ReadsInOrder {
    private static final String TITLE = "StreamingAggregate";

    private final List<String> keys;
    private final List<Call> calls;

    private StreamingAggregateNode(PlanNode source, List<String> keys, List<Call> calls) {
        super(source, StateLayout.outputType(source.outputType(), keys, calls, false));
        this.keys = keys;
        this.calls = calls;
    }

    public static PlanNode of(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        Arguments arguments = new Arguments(source, keys, aggregates);
        return new StreamingAggregateNode(arguments.input(), keys, arguments.calls());
    }

    @Override
    public String label() {
        return AggregateNode.label(TITLE, keys);
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<Call> kept = Call.needed(calls, needed);
        return new StreamingAggregateNode(BuiltInNode.prune(source, Call.columnsOf(keys, kept)), keys, kept);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return keys.contains(filter.column())
                ? new StreamingAggregateNode(BuiltInNode.push(source, filter), keys, calls)
                : this;
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        RowType inputType = source.outputType();
        StateLayout layout = new StateLayout(inputType, keys, calls, false);
        Pipeline input = builder.compile(source);
        return input.driverCount() > 1 || keys.isEmpty()
                ? AggregateNode.addOperators(builder, input, layout)
                : input.add(TITLE, context -> new StreamingAggregateOperator(context, inputType, keys, layout));
    }
}
