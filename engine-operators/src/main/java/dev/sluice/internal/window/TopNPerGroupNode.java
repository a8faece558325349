package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.exchange.LocalExchangeNode;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.sort.SortOrder;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of each group whose number, by a ranking function, is at most a count. Immutable. */
public final class TopNPerGroupNode extends UnaryNode {
    private static final Set<WindowFunctions> RANKINGS =
            Set.of(WindowFunctions.ROW_NUMBER, WindowFunctions.RANK, WindowFunctions.DENSE_RANK);

    private final Window window;
    private final WindowFunctions ranking;
    private final long count;
    private final @Nullable String numberName;

    private TopNPerGroupNode(
            PlanNode exchanged, Window window, WindowFunctions ranking, long count, @Nullable String numberName) {
        super(
                exchanged,
                numberName == null
                        ? exchanged.outputType()
                        : exchanged.outputType().and(numberName, Type.BIGINT));
        this.window = window;
        this.ranking = ranking;
        this.count = count;
        this.numberName = numberName;
    }

    /** Without a function for their number, rows count by {@code row_number}, which is not in the output. */
    public static PlanNode of(
            PlanNode source, List<String> keys, List<SortKey> order, long count, @Nullable WindowFunction number) {
        if (count < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "a top-N cannot keep a negative number of rows: " + count);
        }
        if (number != null && (number.aggregate() != null || !RANKINGS.contains(WindowFunctions.of(number)))) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "a top-N counts by row_number, rank or dense_rank, not " + number);
        }
        Window window = new Window(keys, order);
        if (window.columns().isEmpty()) {
            throw new SluiceException(INVALID_ARGUMENT, "a top-N per group needs a key or an order");
        }
        window.columns().forEach(source.outputType()::indexOf);
        PlanNode exchanged = keys.isEmpty() ? LocalExchangeNode.gather(source) : LocalExchangeNode.hash(source, keys);
        return number == null
                ? new TopNPerGroupNode(exchanged, window, WindowFunctions.ROW_NUMBER, count, null)
                : new TopNPerGroupNode(exchanged, window, WindowFunctions.of(number), count, number.name());
    }

    @Override
    public String label() {
        return "TopNPerGroup[" + count + " of " + window + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        Set<String> read = new HashSet<>(needed);
        boolean numbers = numberName != null && read.remove(numberName);
        read.addAll(window.columns());
        return new TopNPerGroupNode(
                BuiltInNode.prune(source, read), window, ranking, count, numbers ? numberName : null);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return window.partitionKeys().contains(filter.column())
                ? new TopNPerGroupNode(BuiltInNode.push(source, filter), window, ranking, count, numberName)
                : this;
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        RowType inputType = source.outputType();
        SortOrder order = new SortOrder(inputType, window.sortKeys());
        Pipeline rows = builder.compile(source);
        if (!window.order().isEmpty() && count >= 1 && count <= GroupThresholds.MAX_COUNT) {
            rows = rows.add(
                    "GroupThresholds",
                    context -> new GroupThresholds(context, inputType, window, ranking, (int) count));
        }
        return rows.add("TopNPerGroup", context -> {
            FirstRows first = new FirstRows(Pool.of(context.memory()), inputType, window, ranking, count);
            return new TopNPerGroup(context, order, first, outputType());
        });
    }
}
