package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.aggregate.Arguments;
import dev.sluice.internal.aggregate.Call;
import dev.sluice.internal.aggregate.FreshNames;
import dev.sluice.internal.aggregate.StateLayout;
import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.function.Binder;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.internal.tree.Trees;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Vector;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks window functions against a source. Each argument becomes a column, by a projection if it is not one. */
final class WindowBinder {
    private final Window window;
    private final Arguments arguments;
    private final RowType type;
    private final FreshNames names;
    private final List<Expression> computed = new ArrayList<>();
    private final RowType sourceType;

    WindowBinder(PlanNode source, Window window, List<WindowFunction> functions) {
        List<Aggregate> aggregates = functions.stream()
                .flatMap(function -> Stream.ofNullable(function.aggregate()))
                .toList();
        this.window = window;
        this.sourceType = source.outputType();
        this.arguments = new Arguments(source, sourceType.names(), aggregates);
        this.type = arguments.input().outputType();
        this.names = new FreshNames(type, aggregates);
    }

    /** The node with the source's columns and all that the functions bound so far read. */
    PlanNode input() {
        Stream<Expression> columns = Stream.concat(type.names().stream().map(Expression::column), computed.stream());
        return computed.isEmpty() ? arguments.input() : ProjectNode.of(arguments.input(), columns.toList());
    }

    WindowCall bind(WindowFunction function) {
        Framing framing = Framing.of(function.frame(), window, sourceType);
        Aggregate aggregate = function.aggregate();
        if (aggregate != null) {
            return aggregate(aggregate, framing);
        }
        return switch (WindowFunctions.of(function)) {
            case ROW_NUMBER -> ranking(function, Type.BIGINT, false, Ranks::rowNumber);
            case RANK -> ranking(function, Type.BIGINT, true, Ranks::rank);
            case DENSE_RANK -> ranking(function, Type.BIGINT, true, Ranks::denseRank);
            case PERCENT_RANK -> ranking(function, Type.DOUBLE, true, Ranks::percentRank);
            case CUME_DIST -> ranking(function, Type.DOUBLE, true, Ranks::cumeDist);
            case NTILE -> {
                int buckets = positive(function, 0);
                yield ranking(function, Type.BIGINT, false, (ranks, rows) -> ranks.ntile(rows, buckets));
            }
            case LAG -> shifted(function, -1);
            case LEAD -> shifted(function, 1);
            case FIRST_VALUE -> inFrame(function, framing, 0);
            case LAST_VALUE -> inFrame(function, framing, -1);
            case NTH_VALUE -> inFrame(function, framing, positive(function, 1) - 1);
        };
    }

    private WindowCall aggregate(Aggregate aggregate, Framing framing) {
        if (aggregate.isDistinct() || !aggregate.order().isEmpty()) {
            throw new SluiceException(
                    INVALID_ARGUMENT,
                    "an aggregate over a window takes neither DISTINCT nor an order, unlike " + aggregate);
        }
        Call call = arguments.callOverDistinctRows(aggregate);
        if (PercentileFrames.computes(aggregate)) {
            return percentile(aggregate, call, framing);
        }
        RowType read = type.select(call.columns().stream().distinct().toList());
        StateLayout layout = new StateLayout(read, List.of(), List.of(call), false);
        boolean isListed = ListedFrames.computes(aggregate);
        boolean isSummed = SummedFrames.computes(aggregate, call, read);
        Function<Segment, WindowColumn> factory = segment -> {
            if (isSummed && FastPath.RUNNING_TOTALS.isTaken(segment.context().task())) {
                return new SummedFrames(segment, framing, call.inputs().get(0), layout);
            }
            Folder folder = new Folder(segment, read, layout);
            return isListed ? new ListedFrames(segment, framing, folder) : new MergedFrames(segment, framing, folder);
        };
        return new WindowCall(call.name(), call.function().resultType(), read.names(), framing.readsPeers(), factory);
    }

    private WindowCall percentile(Aggregate aggregate, Call call, Framing framing) {
        Expression given =
                aggregate.arguments().size() > 1 ? aggregate.arguments().get(1) : Expression.literal(0.5);
        Set<String> varying = new HashSet<>();
        Binder.bind(Trees.of(given), sourceType).addColumnsTo(varying);
        if (!varying.isEmpty()) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "over a window, the fraction of " + aggregate + " may read no column");
        }
        String fraction = columnOf(given, Type.DOUBLE);
        return new WindowCall(
                call.name(),
                call.function().resultType(),
                call.reading(List.of(call.inputs().get(0), fraction), call.mask())
                        .columns(),
                framing.readsPeers(),
                PercentileFrames.of(aggregate, call, type, fraction, framing));
    }

    private static WindowCall ranking(
            WindowFunction function, Type result, boolean readsPeers, BiFunction<Ranks, Places, Vector> values) {
        return new WindowCall(function.name(), result, List.of(), readsPeers, segment -> {
            Ranks ranks = new Ranks(segment);
            return rows -> values.apply(ranks, rows);
        });
    }

    private WindowCall shifted(WindowFunction function, int direction) {
        List<Expression> given = function.arguments();
        int distance = direction * (given.size() > 1 ? integer(function, 1) : 1);
        Expression value = given.get(0);
        boolean hasFallback = given.size() > 2
                && !(Trees.of(given.get(2)) instanceof Syntax.Literal literal && literal.value() == null);
        Type result = typeOf(hasFallback ? Expression.call("coalesce", value, given.get(2)) : value);
        String column = columnOf(value, result);
        String fallback = hasFallback ? columnOf(given.get(2), result) : null;
        return new WindowCall(
                function.name(),
                result,
                fallback == null ? List.of(column) : List.of(column, fallback),
                false,
                segment -> OtherRows.shifted(segment, column, distance, fallback));
    }

    private WindowCall inFrame(WindowFunction function, Framing framing, int index) {
        Expression value = function.arguments().get(0);
        Type result = typeOf(value);
        String column = columnOf(value, result);
        return new WindowCall(
                function.name(),
                result,
                List.of(column),
                framing.readsPeers(),
                segment -> OtherRows.inFrame(segment, column, new Frames(segment, framing), index));
    }

    private Type typeOf(Expression value) {
        return Binder.bind(Trees.of(value), sourceType).type();
    }

    private String columnOf(Expression value, Type wanted) {
        Expression converted = typeOf(value).equals(wanted) ? value : value.cast(wanted);
        if (Trees.of(converted) instanceof Syntax.Column column) {
            return column.name();
        }
        String name = names.like("window_argument");
        computed.add(converted.as(name));
        return name;
    }

    private static int positive(WindowFunction function, int argument) {
        int value = integer(function, argument);
        if (value <= 0) {
            throw new SluiceException(INVALID_ARGUMENT, "the count in " + function + " must be at least 1");
        }
        return value;
    }

    /** A partition has fewer rows than the largest int, so any larger number means the same. */
    private static int integer(WindowFunction function, int argument) {
        if (Trees.of(function.arguments().get(argument)) instanceof Syntax.Literal literal
                && literal.value() instanceof Number number
                && Literals.typeOf(number).isInteger()) {
            return (int) Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, number.longValue()));
        }
        throw new SluiceException(
                INVALID_ARGUMENT, "argument " + (argument + 1) + " of " + function + " must be an integer literal");
    }
}
