package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.internal.text.Names;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The built-in aggregate functions, by name. */
public final class AggregateFunctions {
    private static final Map<String, AggregateFunction> BY_NAME = new TreeMap<>(Map.of(
            "count", new CountFunction(),
            "sum", SumFunction.SUM,
            "avg", SumFunction.AVG,
            "min", ExtremeFunction.MIN,
            "max", ExtremeFunction.MAX));

    private AggregateFunctions() {}

    /** The function of a call, given the types of its arguments and then of its order's keys. */
    public static BoundFunction forRows(Aggregate aggregate, List<Type> inputs, boolean dropsRepeats) {
        if (dropsRepeats) {
            throw new SluiceException(INVALID_PLAN, aggregate + " needs a complete aggregation");
        }
        return forArguments(aggregate.function(), inputs);
    }

    private static BoundFunction forArguments(String name, List<Type> arguments) {
        AggregateFunction function = named(name);
        BoundFunction bound = function.bind(arguments);
        if (bound == null) {
            throw new SluiceException(TYPE_MISMATCH, name + " takes " + function.takes() + ", not " + arguments);
        }
        return bound;
    }

    /** The function that merges the intermediate values in a column. */
    public static BoundFunction forIntermediate(Aggregate aggregate, Type type) {
        String name = aggregate.function();
        String column = aggregate.name();
        AggregateFunction function = named(name);
        BoundFunction bound = function.bind(function.argumentsBehind(type));
        if (bound == null || !bound.intermediateType().equals(type)) {
            throw new SluiceException(
                    TYPE_MISMATCH,
                    "column \"" + column + "\" is " + type + ", which no partial " + name + " gives."
                            + " A final aggregation reads the output of a partial one.");
        }
        return bound;
    }

    private static AggregateFunction named(String name) {
        AggregateFunction function = BY_NAME.get(name);
        if (function == null) {
            throw new SluiceException(INVALID_ARGUMENT, Names.notFound("aggregate function", name, BY_NAME.keySet()));
        }
        return function;
    }
}
