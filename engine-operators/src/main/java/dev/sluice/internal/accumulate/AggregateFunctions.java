package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.UserAggregate;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.text.Names;
import dev.sluice.internal.tree.Trees;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The built-in aggregate functions, and the binding of a call to one of them or to a user's. */
public final class AggregateFunctions {
    /** A function as the manual lists it. */
    public record Description(String name, String parameters, String result, String meaning) {}

    private static final Map<String, AggregateFunction> BY_NAME = new TreeMap<>();
    private static final List<Description> DESCRIPTIONS = new ArrayList<>();

    static {
        add("count", new CountFunction(), "[any]", "BIGINT", "The number of rows, or of values that are not null.");
        add("sum", SumFunction.SUM, "number", "number", "The sum, which is exact for integers and decimals.");
        add("avg", SumFunction.AVG, "number", "number", "The mean: a decimal for decimals, and otherwise DOUBLE.");
        add("min", ExtremeFunction.MIN, "T", "T", "The least value.");
        add("max", ExtremeFunction.MAX, "T", "T", "The greatest value.");
        add("min_by", ExtremeByFunction.MIN_BY, "T, key", "T", "The value, null or not, of a row with the least key.");
        add(
                "max_by",
                ExtremeByFunction.MAX_BY,
                "T, key",
                "T",
                "The value, null or not, of a row with the greatest key.");
        add("any_value", ExtremeFunction.MIN, "T", "T", "One of the values that are not null.");
        add("bool_and", ExtremeFunction.ALL_TRUE, "BOOLEAN", "BOOLEAN", "Whether every value is true.");
        add("bool_or", ExtremeFunction.ANY_TRUE, "BOOLEAN", "BOOLEAN", "Whether any value is true.");
        add("var_samp", Statistic.VAR_SAMP, "number", "DOUBLE", "The variance of a sample; null for one value.");
        add("variance", Statistic.VAR_SAMP, "number", "DOUBLE", "The same as `var_samp`.");
        add("var_pop", Statistic.VAR_POP, "number", "DOUBLE", "The variance of a population.");
        add("stddev_samp", Statistic.STDDEV_SAMP, "number", "DOUBLE", "The square root of `var_samp`.");
        add("stddev", Statistic.STDDEV_SAMP, "number", "DOUBLE", "The same as `stddev_samp`.");
        add("stddev_pop", Statistic.STDDEV_POP, "number", "DOUBLE", "The square root of `var_pop`.");
        add("covar_samp", Statistic.COVAR_SAMP, "number, number", "DOUBLE", "The covariance of a sample of pairs.");
        add("covar_pop", Statistic.COVAR_POP, "number, number", "DOUBLE", "The covariance of a population of pairs.");
        add("corr", Statistic.CORR, "number, number", "DOUBLE", "Pearson's correlation; null if a side never varies.");
        add("median", Percentile.MEDIAN, "number", "DOUBLE", "The middle value, or the mean of the middle two.");
        add(
                "percentile_cont",
                Percentile.CONTINUOUS,
                "number, fraction",
                "DOUBLE",
                "The value that far through the sorted values, interpolated between its neighbours.");
        add(
                "percentile_disc",
                Percentile.DISCRETE,
                "T, fraction",
                "T",
                "The least value with at least that fraction of the values at or below it.");
        add(
                "approx_count_distinct",
                new DistinctCountFunction(),
                "any",
                "BIGINT",
                "The number of different values, with a standard error of 1.6%.");
        add(
                "string_agg",
                new StringAggFunction(),
                "VARCHAR, separator",
                "VARCHAR",
                "The strings joined, each but the first after its row's separator.");
        add("array_agg", new ArrayAggFunction(), "T", "LIST(T)", "A list of the values, nulls among them.");
    }

    private AggregateFunctions() {}

    /** Every built-in function, with related ones together. */
    public static List<Description> descriptions() {
        return List.copyOf(DESCRIPTIONS);
    }

    /**
     * The function of a call, given the types of its arguments and then of its order's keys.
     *
     * @param dropsRepeats whether it has to see to DISTINCT itself
     */
    public static BoundFunction forRows(Aggregate aggregate, List<Type> inputs, boolean dropsRepeats) {
        checkDistinct(aggregate);
        AggregateFunction function = functionOf(aggregate);
        List<Type> arguments = inputs.subList(0, aggregate.arguments().size());
        BoundFunction bound = function.bind(arguments);
        if (bound == null) {
            throw new SluiceException(
                    TYPE_MISMATCH, aggregate.function() + " takes " + function.takes() + ", not " + arguments);
        }
        return dropsRepeats || !aggregate.order().isEmpty()
                ? SortedInput.around(bound, inputs, aggregate.order(), dropsRepeats)
                : bound;
    }

    /** The function that merges the intermediate values of a call. */
    public static BoundFunction forIntermediate(Aggregate aggregate, Type type) {
        AggregateFunction function = functionOf(aggregate);
        BoundFunction bound;
        if (aggregate.isDistinct() || !aggregate.order().isEmpty()) {
            List<Type> inputs = SortedInput.inputsBehind(type);
            boolean fits = inputs.size()
                    == aggregate.arguments().size() + aggregate.order().size();
            bound = fits ? forRows(aggregate, inputs, aggregate.isDistinct()) : null;
        } else {
            bound = function.bind(function.argumentsBehind(type));
        }
        if (bound == null || !bound.intermediateType().equals(type)) {
            throw new SluiceException(
                    TYPE_MISMATCH,
                    "column \"" + aggregate.name() + "\" is " + type + ", which no partial " + aggregate.function()
                            + " gives. A final aggregation reads the output of a partial one.");
        }
        return bound;
    }

    private static void checkDistinct(Aggregate aggregate) {
        if (!aggregate.isDistinct()) {
            return;
        }
        List<Syntax> arguments = aggregate.arguments().stream().map(Trees::of).toList();
        if (arguments.isEmpty()) {
            throw new SluiceException(INVALID_ARGUMENT, "DISTINCT needs an argument, and " + aggregate + " has none");
        }
        if (!aggregate.order().stream().allMatch(key -> arguments.contains(new Syntax.Column(key.column())))) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "a DISTINCT aggregate is ordered only by its arguments, unlike " + aggregate);
        }
    }

    private static AggregateFunction functionOf(Aggregate aggregate) {
        UserAggregate<?> definition = aggregate.definition();
        if (definition != null) {
            return new UserFunction<>(definition);
        }
        AggregateFunction function = BY_NAME.get(aggregate.function());
        if (function == null) {
            throw new SluiceException(
                    INVALID_ARGUMENT, Names.notFound("aggregate function", aggregate.function(), BY_NAME.keySet()));
        }
        return function;
    }

    private static void add(String name, AggregateFunction function, String parameters, String result, String meaning) {
        BY_NAME.put(name, function);
        DESCRIPTIONS.add(new Description(name, parameters, result, meaning));
    }
}
