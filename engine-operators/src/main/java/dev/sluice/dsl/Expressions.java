package dev.sluice.dsl;

import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFrame;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.grouping.GroupingSets;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The words that plans are written in, to be imported statically. An {@code Object} is an expression or a value. All
 * that they give is immutable, and holds nothing to close.
 */
public final class Expressions {
    private Expressions() {}

    /** The column of that name, which is case-sensitive. */
    public static Expression col(String name) {
        return Expression.column(name);
    }

    /** A constant of the type that its class stands for. A null takes the type of the values beside it. */
    public static Expression lit(@Nullable Object value) {
        return Expression.literal(value);
    }

    /** A constant of the given type, which must be able to hold it. */
    public static Expression lit(@Nullable Object value, Type type) {
        return Expression.literal(value, type);
    }

    /** A constant whose value each task gives in its options. */
    public static Expression param(String name, Type type) {
        return Expression.parameter(name, type);
    }

    public static Expression not(Expression condition) {
        return condition.not();
    }

    /** Whether all the conditions hold; true if there are none. */
    public static Expression and(Expression... conditions) {
        return Expression.call("and", (Object[]) conditions);
    }

    /** Whether any of the conditions holds; false if there are none. */
    public static Expression or(Expression... conditions) {
        return Expression.call("or", (Object[]) conditions);
    }

    /** Starts a CASE. */
    public static Case when(Expression condition, @Nullable Object value) {
        return new Case(condition, value);
    }

    /** The first of the values that is not null. Those after it are not evaluated. */
    public static Expression coalesce(@Nullable Object... values) {
        return Expression.call("coalesce", values);
    }

    /** A built-in function by name, as the function reference lists them. */
    public static Expression call(String function, @Nullable Object... arguments) {
        return Expression.call(function, arguments);
    }

    /** The {@code length} characters from position {@code start}, where the first is 1. */
    public static Expression substring(@Nullable Object text, @Nullable Object start, @Nullable Object length) {
        return call("substring", text, start, length);
    }

    /** Ascending, with nulls last. */
    public static SortKey asc(String column) {
        return SortKey.ascending(column);
    }

    /** Descending, with nulls first. */
    public static SortKey desc(String column) {
        return SortKey.descending(column);
    }

    /** The number of rows. */
    public static Aggregate count() {
        return Aggregate.call("count");
    }

    /** The number of values that are not null. */
    public static Aggregate count(Expression value) {
        return Aggregate.call("count", value);
    }

    public static Aggregate sum(Expression value) {
        return Aggregate.call("sum", value);
    }

    public static Aggregate avg(Expression value) {
        return Aggregate.call("avg", value);
    }

    public static Aggregate min(Expression value) {
        return Aggregate.call("min", value);
    }

    public static Aggregate max(Expression value) {
        return Aggregate.call("max", value);
    }

    /** For {@link PlanBuilder#groupingSets}: a bit for each key, the last the lowest, set where a row's set lacks it. */
    public static Aggregate grouping(String... keys) {
        return Aggregate.call(
                "grouping", Arrays.stream(keys).map(Expression::column).toArray(Expression[]::new));
    }

    /** The grouping sets of all the keys, all but the last, and so on down to none. */
    public static List<List<String>> rollup(String... keys) {
        return GroupingSets.rollup(List.of(keys));
    }

    /** The grouping sets of every choice among the keys. */
    public static List<List<String>> cube(String... keys) {
        return GroupingSets.cube(List.of(keys));
    }

    /** For {@link PlanBuilder#window}: an aggregate from the start of the partition to each row's last peer. */
    public static WindowFunction over(Aggregate aggregate) {
        return WindowFunction.of(aggregate);
    }

    /** An aggregate of each row's frame. */
    public static WindowFunction over(Aggregate aggregate, WindowFrame frame) {
        return WindowFunction.of(aggregate).over(frame);
    }

    public static WindowFunction rowNumber() {
        return WindowFunction.call("row_number");
    }

    public static WindowFunction rank() {
        return WindowFunction.call("rank");
    }

    public static WindowFunction denseRank() {
        return WindowFunction.call("dense_rank");
    }

    public static WindowFunction percentRank() {
        return WindowFunction.call("percent_rank");
    }

    public static WindowFunction cumeDist() {
        return WindowFunction.call("cume_dist");
    }

    public static WindowFunction ntile(long buckets) {
        return WindowFunction.call("ntile", lit(buckets));
    }

    public static WindowFunction lag(Expression value) {
        return WindowFunction.call("lag", value);
    }

    /** The value {@code offset} rows back in the partition or, if there is no such row, the fallback. */
    public static WindowFunction lag(Expression value, long offset, @Nullable Object fallback) {
        return WindowFunction.call(
                "lag", value, lit(offset), fallback instanceof Expression given ? given : lit(fallback));
    }

    public static WindowFunction lead(Expression value) {
        return WindowFunction.call("lead", value);
    }

    /** The value {@code offset} rows on in the partition or, if there is no such row, the fallback. */
    public static WindowFunction lead(Expression value, long offset, @Nullable Object fallback) {
        return WindowFunction.call(
                "lead", value, lit(offset), fallback instanceof Expression given ? given : lit(fallback));
    }

    public static WindowFunction firstValue(Expression value) {
        return WindowFunction.call("first_value", value);
    }

    public static WindowFunction lastValue(Expression value) {
        return WindowFunction.call("last_value", value);
    }

    /** The value of the frame's row {@code n}, where the first is 1. */
    public static WindowFunction nthValue(Expression value, long n) {
        return WindowFunction.call("nth_value", value, lit(n));
    }
}
