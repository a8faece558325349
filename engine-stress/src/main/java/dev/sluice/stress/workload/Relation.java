package dev.sluice.stress.workload;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.sum;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan beside its answer. Each step extends the plan, and works out the new answer in plain Java that shares nothing
 * with the engine. Immutable.
 *
 * @param ordered whether the plan promises the order of its rows
 */
public record Relation(PlanBuilder plan, List<Row> rows, boolean ordered) {
    private static final Comparator<Row> BY_KEY =
            Comparator.comparing(Row::key, Comparator.nullsLast(Comparator.<Long>naturalOrder()));
    private static final Comparator<Row> BY_TEXT =
            Comparator.comparing(Row::text, Comparator.nullsLast(Comparator.<String>naturalOrder()));
    private static final Aggregate[] SUMMARY = {
        sum(col("value")).as("total"), min(col("text")).as("least")
    };

    /** An order over all columns, so that tied rows are equal and one answer is right. */
    public enum Order {
        KEY_FIRST(BY_KEY.thenComparingLong(Row::value).thenComparing(BY_TEXT), asc("key"), asc("value"), asc("text")),
        TEXT_FIRST(
                BY_TEXT.reversed().thenComparingLong(Row::value).thenComparing(BY_KEY),
                desc("text"),
                asc("value"),
                asc("key"));

        @SuppressWarnings("ImmutableEnumChecker") // Comparators of fields have no state.
        private final Comparator<Row> comparator;

        @SuppressWarnings("ImmutableEnumChecker") // Never handed out.
        private final SortKey[] keys;

        Order(Comparator<Row> comparator, SortKey... keys) {
            this.comparator = comparator;
            this.keys = keys;
        }
    }

    public static Relation values(List<Row> rows) {
        return new Relation(PlanBuilder.values(Row.TYPE, Row.cells(rows)), rows, true);
    }

    public static Relation scan(Table table, List<Row> rows) {
        return new Relation(PlanBuilder.scan(table), rows, false);
    }

    /** The {@code rows} of other tasks. Given an order, each of them must keep it. */
    public static Relation exchange(String splitInput, List<Row> rows, @Nullable Order order) {
        return order == null
                ? new Relation(PlanBuilder.exchange(Row.TYPE, splitInput), rows, false)
                : new Relation(
                        PlanBuilder.mergeExchange(Row.TYPE, splitInput, order.keys),
                        rows.stream().sorted(order.comparator).toList(),
                        true);
    }

    /** A filter that a scan can take over. */
    public Relation keysBelow(long bound) {
        return filter(col("key").lt(bound), row -> row.key() != null && row.key() < bound);
    }

    public Relation withoutMultiplesOf(long divisor) {
        return filter(col("value").modulo(divisor).ne(0), row -> row.value() % divisor != 0);
    }

    public Relation rekey(long keys) {
        return new Relation(
                plan.project(
                        col("value").modulo(keys).as("key"),
                        col("value").plus(1).as("value"),
                        col("text")),
                rows.stream()
                        .map(row -> new Row(row.value() % keys, row.value() + 1, row.text()))
                        .toList(),
                ordered);
    }

    public Relation sumByKey() {
        return summedByKey(plan.aggregate(List.of("key"), SUMMARY));
    }

    /** The same answer as {@link #sumByKey}, with {@code exchange} between the partial and the final half. */
    public Relation sumByKeyAcross(UnaryOperator<PlanBuilder> exchange) {
        return summedByKey(
                exchange.apply(plan.partialAggregate(List.of("key"), SUMMARY)).finalAggregate(List.of("key"), SUMMARY));
    }

    public Relation countByText() {
        return new Relation(
                plan.aggregate(List.of("text"), max(col("key")).as("key"), count().as("value"))
                        .select("key", "value", "text"),
                groups(Row::text).values().stream()
                        .map(group -> new Row(
                                greatestKey(group), group.size(), group.get(0).text()))
                        .toList(),
                false);
    }

    public Relation countAll() {
        return new Relation(
                plan.aggregate(
                        List.of(),
                        max(col("key")).as("key"),
                        count().as("value"),
                        min(col("text")).as("text")),
                List.of(new Row(greatestKey(rows), rows.size(), leastText(rows))),
                false);
    }

    /** The rows of {@link #countByText} and of {@link #countAll} without its text, from one pass. */
    public Relation rollUpText() {
        return new Relation(
                plan.groupingSets(
                                List.of(List.of("text"), List.of()),
                                max(col("key")).as("key"),
                                count().as("value"))
                        .select("key", "value", "text"),
                Stream.concat(countByText().rows.stream(), Stream.of(new Row(greatestKey(rows), rows.size(), null)))
                        .toList(),
                false);
    }

    public Relation joinOnKey(Relation build) {
        return join(build, "key", Row::key);
    }

    public Relation joinOnText(Relation build) {
        return join(build, "text", Row::text);
    }

    public Relation unionAll(Relation other) {
        return new Relation(
                plan.unionAll(other.plan),
                Stream.concat(rows.stream(), other.rows.stream()).toList(),
                false);
    }

    public Relation exceptAll(Relation other) {
        Map<Row, Integer> toRemove = new HashMap<>();
        other.rows.forEach(row -> toRemove.merge(row, 1, Integer::sum));
        List<Row> kept = new ArrayList<>();
        for (Row row : rows) {
            if (toRemove.merge(row, -1, Integer::sum) < 0) {
                kept.add(row);
            }
        }
        return new Relation(plan.exceptAll(other.plan), kept, false);
    }

    public Relation orderBy(Order order) {
        return new Relation(
                plan.orderBy(order.keys), rows.stream().sorted(order.comparator).toList(), true);
    }

    /** The same answer as {@link #orderBy}, from a sort on each driver and a merge. */
    public Relation mergeBy(Order order) {
        return new Relation(plan.partialOrderBy(order.keys).localMerge(order.keys), orderBy(order).rows, true);
    }

    public Relation topN(int limit, Order order) {
        return new Relation(
                plan.topN(limit, order.keys),
                rows.stream().sorted(order.comparator).limit(limit).toList(),
                true);
    }

    /** Which rows pass a limit is open unless they are ordered, so then only their number is kept. */
    public Relation limit(int limit, int offset) {
        Relation limited = new Relation(
                plan.limit(limit, offset),
                rows.stream().skip(offset).limit(limit).toList(),
                ordered);
        return ordered ? limited : limited.rowCountOnly();
    }

    /** The same rows in any order, after a step that only moves them. */
    public Relation moved(UnaryOperator<PlanBuilder> exchange) {
        return new Relation(exchange.apply(plan), rows, false);
    }

    /** How {@code actual} differs from the answer, if it does. */
    public Optional<String> mismatch(List<Row> actual) {
        List<Row> expected = comparable(rows);
        List<Row> got = comparable(actual);
        if (got.size() != expected.size()) {
            return Optional.of("expected " + expected.size() + " rows and got " + got.size());
        }
        return IntStream.range(0, got.size())
                .filter(row -> !got.get(row).equals(expected.get(row)))
                .mapToObj(row -> "expected " + expected.get(row) + " at row " + row + " and got " + got.get(row))
                .findFirst();
    }

    private List<Row> comparable(List<Row> answer) {
        return ordered
                ? answer
                : answer.stream().sorted(Order.KEY_FIRST.comparator).toList();
    }

    private Relation filter(Expression condition, Predicate<Row> test) {
        return new Relation(plan.filter(condition), rows.stream().filter(test).toList(), ordered);
    }

    private Relation rowCountOnly() {
        return new Relation(
                plan.aggregate(List.of(), count().as("value"))
                        .project(lit(0L).as("key"), col("value"), lit("rows").as("text")),
                List.of(new Row(0L, rows.size(), "rows")),
                false);
    }

    private Relation summedByKey(PlanBuilder summary) {
        return new Relation(
                summary.project(
                        col("key"),
                        col("total").cast(Type.BIGINT).as("value"),
                        col("least").as("text")),
                groups(Row::key).values().stream()
                        .map(group -> new Row(
                                group.get(0).key(),
                                group.stream().mapToLong(Row::value).sum(),
                                leastText(group)))
                        .toList(),
                false);
    }

    private Relation join(Relation build, String column, Function<Row, @Nullable Object> key) {
        Map<@Nullable Object, List<Row>> matches = build.groups(key);
        matches.remove(null);
        PlanBuilder renamed = build.plan.project(
                col(column).as("match"), col("value").as("added"), col("text").as("label"));
        return new Relation(
                plan.join(renamed, column, "match")
                        .project(
                                col("key"),
                                col("value").plus(col("added")).as("value"),
                                col("label").as("text")),
                rows.stream()
                        .flatMap(row -> matches.getOrDefault(key.apply(row), List.of()).stream()
                                .map(match -> new Row(row.key(), row.value() + match.value(), match.text())))
                        .toList(),
                false);
    }

    private Map<@Nullable Object, List<Row>> groups(Function<Row, @Nullable Object> key) {
        Map<@Nullable Object, List<Row>> groups = new HashMap<>();
        rows.forEach(row -> groups.computeIfAbsent(key.apply(row), first -> new ArrayList<>())
                .add(row));
        return groups;
    }

    private static @Nullable Long greatestKey(List<Row> rows) {
        return rows.stream()
                .map(Row::key)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private static @Nullable String leastText(List<Row> rows) {
        return rows.stream()
                .map(Row::text)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
