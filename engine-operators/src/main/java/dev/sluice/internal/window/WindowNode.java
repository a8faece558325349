package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds a column for each window function. Its source in the plan is the exchange and sort that it needs. Immutable. */
public final class WindowNode extends UnaryNode {
    private final PlanNode input;
    private final Window window;
    private final List<String> kept;
    private final List<WindowCall> calls;

    private WindowNode(PlanNode input, Window window, List<String> kept, List<WindowCall> calls) {
        super(window.arrange(input), input.outputType().select(kept).and(columnsOf(calls)));
        this.input = input;
        this.window = window;
        this.kept = kept;
        this.calls = calls;
    }

    public static PlanNode of(
            PlanNode source, List<String> partitionKeys, List<SortKey> order, List<WindowFunction> functions) {
        if (functions.isEmpty()) {
            throw new SluiceException(INVALID_ARGUMENT, "a window needs at least one function");
        }
        Window window = new Window(partitionKeys, order);
        window.columns().forEach(source.outputType()::indexOf);
        WindowBinder binder = new WindowBinder(source, window, functions);
        List<WindowCall> calls = functions.stream().map(binder::bind).toList();
        return new WindowNode(binder.input(), window, source.outputType().names(), calls);
    }

    @Override
    public String label() {
        String names = calls.stream().map(WindowCall::name).collect(Collectors.joining(", "));
        return "Window[" + SyntaxText.shortened(names) + " over " + window + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<String> neededColumns = kept.stream().filter(needed::contains).toList();
        List<WindowCall> neededCalls =
                calls.stream().filter(call -> needed.contains(call.name())).toList();
        Set<String> read = new HashSet<>(neededColumns);
        if (neededCalls.isEmpty()) {
            return BuiltInNode.prune(input, read);
        }
        read.addAll(window.columns());
        neededCalls.forEach(call -> read.addAll(call.columns()));
        return new WindowNode(BuiltInNode.prune(input, read), window, neededColumns, neededCalls);
    }

    /** A filter on a partition key removes whole partitions, and so changes no other row's values. */
    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return window.partitionKeys().contains(filter.column())
                ? new WindowNode(BuiltInNode.push(input, filter), window, kept, calls)
                : this;
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        RowType inputType = source.outputType();
        return builder.compile(source)
                .add("Window", context -> new WindowOperator(context, inputType, window, calls, outputType()));
    }

    private static RowType columnsOf(List<WindowCall> calls) {
        return RowType.of(
                calls.stream().map(WindowCall::name).toList(),
                calls.stream().map(WindowCall::type).toList());
    }
}
