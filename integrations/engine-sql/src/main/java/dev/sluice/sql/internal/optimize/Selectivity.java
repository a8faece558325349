package dev.sluice.sql.internal.optimize;

import static dev.sluice.sql.internal.algebra.Scalars.isCall;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.List;

/** Guesses what is left of a relation after a condition. Values are taken to be spread evenly, and columns to be independent. */
final class Selectivity {
    private static final double UNCOUNTED_EQUALITY = 0.1;
    private static final double PATTERN = 0.08;
    private static final double INEQUALITY = 1.0 / 3;
    private static final double NULLS = 0.05;
    private static final double UNKNOWN = 0.5;

    private Selectivity() {}

    /** The share of rows that meet a {@linkplain Conditions#normalize normal} condition. */
    static double of(Estimate input, Scalar condition) {
        // Scaled up, since an estimate never falls below one row.
        Estimate many = new Estimate(1e50, input::column);
        return after(many, condition).rows() / many.rows();
    }

    static Estimate after(Estimate input, Scalar condition) {
        if (isCall(condition, "and")) {
            Estimate rest = input;
            for (Scalar part : condition.arguments()) {
                Estimate next = after(new Estimate(input.rows(), rest.columns()), part);
                rest = new Estimate(rest.rows() * next.rows() / input.rows(), next.columns());
            }
            return rest;
        }
        Symbol column = Conditions.testedColumn(condition);
        return column == null || isCall(condition, "ne")
                ? input.times(share(input, condition))
                : narrow(input, column, (Scalar.Call) condition);
    }

    private static Estimate narrow(Estimate input, Symbol column, Scalar.Call test) {
        Estimate.Spread spread = input.column(column);
        double share;
        double low = spread.min();
        double high = spread.max();
        if (isCall(test, "eq") || isCall(test, "in")) {
            share = share(input, test);
        } else {
            double bound = Positions.of(test.arguments().get(1));
            boolean isLower = test.function().startsWith("g");
            low = isLower ? Math.max(low, bound) : low;
            high = isLower ? high : Math.min(high, bound);
            // Each value stands for one step, so that a range of a single value is not empty.
            double step = (spread.max() - spread.min()) / Math.max(1, spread.distinct() - 1);
            double width = high - low + (test.function().endsWith("e") ? step : 0);
            share = Math.max(1 / spread.distinct(), Math.min(1, width / (spread.max() - spread.min() + step)));
            share = Double.isNaN(share) ? INEQUALITY : share;
        }
        return input.times(share).with(column, spread.within(spread.distinct() * share, low, high));
    }

    private static double share(Estimate input, Scalar condition) {
        if (!(condition instanceof Scalar.Call call) || call.definition() != null) {
            return condition.equals(Scalars.TRUE) ? 1 : UNKNOWN;
        }
        List<Scalar> arguments = call.arguments();
        return switch (call.function()) {
            case "or" ->
                Math.min(
                        1, arguments.stream().mapToDouble(arm -> of(input, arm)).sum());
            case "not" -> Math.max(NULLS, 1 - of(input, arguments.get(0)));
            case "eq", "is_not_distinct_from" -> equality(input, arguments.get(0), arguments.get(1));
            case "in" ->
                arguments.size() == 1
                        ? 0
                        : Math.min(1, (arguments.size() - 1) * equality(input, arguments.get(0), arguments.get(1)));
            case "ne", "is_distinct_from" -> Math.max(UNKNOWN, 1 - equality(input, arguments.get(0), arguments.get(1)));
            case "lt", "le", "gt", "ge" -> INEQUALITY;
            case "like", "ilike", "regexp_like", "contains", "starts_with", "ends_with" -> PATTERN;
            case "is_null" -> NULLS;
            case "is_not_null" -> 1 - NULLS;
            default -> UNKNOWN;
        };
    }

    private static double equality(Estimate input, Scalar first, Scalar second) {
        Estimate.Spread one = input.value(first);
        if (Conditions.isConstant(second)) {
            return Math.max(1 / one.distinct(), one.counted() ? 0 : UNCOUNTED_EQUALITY);
        }
        return 1 / Math.max(one.distinct(), input.value(second).distinct());
    }
}
