package dev.sluice.sql.internal.translate;

import static dev.sluice.sql.internal.algebra.Scalars.call;

import dev.sluice.expression.UserAggregate;
import dev.sluice.sql.internal.algebra.AggregateCall;
import dev.sluice.sql.internal.algebra.Ordering;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.jspecify.annotations.Nullable;

/** Spells a call of one of Calcite's aggregates, of a group or of a window, as a value computed from the engine's. */
final class AggregateFunctions {
    /** What a call has beside its arguments. */
    record Clauses(boolean distinct, boolean approximate, boolean ignoresNulls, Scalar filter, List<Ordering> order) {}

    private static final Set<String> SAME_NAME = Set.of("median", "corr");
    private static final Set<String> ORDERED = Set.of("string_agg", "array_agg");

    private final Function<AggregateCall, Scalar> compute;
    private final Clauses clauses;

    /** Has {@code compute} add each aggregate to the plan, and give its result. */
    AggregateFunctions(Function<AggregateCall, Scalar> compute, Clauses clauses) {
        this.compute = compute;
        this.clauses = clauses;
    }

    AggregateFunctions(Function<AggregateCall, Scalar> compute) {
        this(compute, new Clauses(false, false, false, Scalars.TRUE, List.of()));
    }

    Scalar translate(SqlAggFunction operator, List<Scalar> arguments) {
        String name = operator instanceof EngineOperator engine
                ? engine.function()
                : operator.getName().toLowerCase(Locale.ROOT);
        if (name.equals("array_agg")) {
            return aggregate(name, arguments, clauses.ignoresNulls() ? noneNull(arguments) : Scalars.TRUE);
        }
        if (name.startsWith("percentile_")
                && arguments.size() == 1
                && clauses.order().size() == 1) {
            return percentile(name, arguments.get(0), clauses.order().get(0));
        }
        if (operator instanceof EngineOperator engine) {
            return aggregate(name, engine.userAggregate(), arguments, Scalars.TRUE);
        }
        return switch (operator.getKind()) {
            case SUM, AVG, MIN, MAX, ANY_VALUE, STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP, COVAR_POP, COVAR_SAMP ->
                aggregate(operator.getKind().lowerName, arguments, Scalars.TRUE);
            case COUNT, REGR_COUNT -> count(arguments);
            case COUNTIF -> aggregate("count", List.of(), Casts.to(arguments.get(0), Type.BOOLEAN));
            case SUM0 -> {
                Scalar sum = aggregate("sum", arguments, Scalars.TRUE);
                yield call("coalesce", sum, Literals.integer(0));
            }
            case SINGLE_VALUE ->
                call(
                        "single_value",
                        aggregate("min", arguments, Scalars.TRUE),
                        aggregate("count", List.of(), Scalars.TRUE));
            case ARG_MIN -> aggregate("min_by", arguments, Scalars.TRUE);
            case ARG_MAX -> aggregate("max_by", arguments, Scalars.TRUE);
            case LISTAGG, STRING_AGG ->
                aggregate(
                        "string_agg",
                        List.of(
                                Casts.to(arguments.get(0), Type.VARCHAR),
                                arguments.size() > 1 ? arguments.get(1) : Literals.text(",")),
                        Scalars.TRUE);
            default -> {
                if (!SAME_NAME.contains(name) || operator instanceof SqlUserDefinedAggFunction) {
                    throw Refusal.of("the aggregate " + operator.getName());
                }
                yield aggregate(name, arguments, Scalars.TRUE);
            }
        };
    }

    /** With several arguments, it counts the rows in which none is null. */
    private Scalar count(List<Scalar> arguments) {
        List<Scalar> counted = arguments.size() > 1 ? List.of(Structs.of(arguments)) : arguments;
        Scalar filter = arguments.size() > 1 ? noneNull(arguments) : Scalars.TRUE;
        return clauses.approximate() && clauses.distinct()
                ? compute.apply(
                        new AggregateCall("approx_count_distinct", null, counted, false, filter(filter), List.of()))
                : aggregate("count", arguments.size() > 1 && !clauses.distinct() ? List.of() : counted, filter);
    }

    /** A percentile from the top is that of the negated values. */
    private Scalar percentile(String name, Scalar fraction, Ordering key) {
        Refusal.when(clauses.distinct(), "DISTINCT in a percentile");
        Scalar value = key.symbol().reference();
        if (!key.descending()) {
            return aggregate(name, List.of(value, fraction), Scalars.TRUE);
        }
        if (name.equals("percentile_cont")) {
            return aggregate(name, List.of(value, Nulls.call("minus", Literals.integer(1), fraction)), Scalars.TRUE);
        }
        Refusal.when(!value.type().isNumeric(), "PERCENTILE_DISC in descending order of " + value.type());
        return call("negate", aggregate(name, List.of(call("negate", value), fraction), Scalars.TRUE));
    }

    private Scalar aggregate(String name, List<Scalar> arguments, Scalar condition) {
        return aggregate(name, null, arguments, condition);
    }

    private Scalar aggregate(
            String name, @Nullable UserAggregate<?> definition, List<Scalar> arguments, Scalar condition) {
        boolean heedsOrder = definition != null || ORDERED.contains(name);
        return Nulls.resolve(
                arguments,
                typed -> compute.apply(new AggregateCall(
                        name,
                        definition,
                        typed,
                        clauses.distinct(),
                        filter(condition),
                        heedsOrder ? clauses.order() : List.of())));
    }

    private @Nullable Scalar filter(Scalar condition) {
        Scalar both = Scalars.and(List.of(clauses.filter(), condition));
        return both.equals(Scalars.TRUE) ? null : both;
    }

    private static Scalar noneNull(List<Scalar> values) {
        return Scalars.and(
                values.stream().map(value -> call("is_not_null", value)).toList());
    }
}
