package dev.sluice.bench.operators;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.over;
import static dev.sluice.dsl.Expressions.rank;
import static dev.sluice.dsl.Expressions.sum;
import static java.util.stream.Collectors.joining;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.Query;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The operator suite: for each case, a plan and the SQL that says the same.
 *
 * <p>A large result ends in an aggregate that depends on every row of it, so that handing rows to the caller is not what
 * is timed.
 */
final class OperatorCases {
    private static final List<String> NO_KEYS = List.of();

    /** The plan is made on demand, because making it loads its columns. */
    record Case(String name, Function<LoadedTables, PlanBuilder> plan, String sql, List<String> orderedBy) {
        Case(String name, Function<LoadedTables, PlanBuilder> plan, String sql) {
            this(name, plan, sql, List.of());
        }

        Query query(LoadedTables tables) {
            return new Query(name, plan.apply(tables).build(), sql, orderedBy);
        }
    }

    private OperatorCases() {}

    static List<Case> all(int rows) {
        return List.of(
                group("group-integer-100", "integers", "few"),
                group("group-integer-100k", "integers", "many"),
                group("group-integer-10m", "integers", "all_different"),
                group("group-integer-skewed", "integers", "skewed"),
                group("group-string-100", "strings", "few"),
                group("group-string-100k", "strings", "many"),
                group("group-string-10m", "strings", "all_different"),
                group("group-string-skewed", "strings", "skewed"),
                groupByThree("group-three-100", "few"),
                groupByThree("group-three-100k", "many"),
                groupByThree("group-three-10m", "all_different"),
                join("join-integer-small", "small_id", "small_unique", "id"),
                join("join-integer-large", "large_id", "large_unique", "id"),
                join("join-integer-repeated", "large_id", "large_repeated", "id"),
                join("join-string-small", "small_name", "small_unique", "name"),
                join("join-string-large", "large_name", "large_unique", "name"),
                join("join-string-repeated", "small_name", "small_repeated", "name"),
                distinctCount(),
                sort("sort-integer", "integers", rows),
                sort("sort-string", "strings", rows),
                topN(),
                window(),
                match("like", col("note").like("%river%stone%"), "note LIKE '%river%stone%'"),
                regularExpression("(river|valley) [a-z]+ [0-9]*7$"),
                arithmetic());
    }

    private static Case groupByThree(String name, String prefix) {
        return group(name, "triples", prefix + "_number", prefix + "_name", prefix + "_day");
    }

    private static Case group(String name, String table, String... keys) {
        List<Aggregate> summary = new ArrayList<>(List.of(
                count().as("groups"),
                sum(col("size").times(col("size"))).as("squares"),
                sum(col("total")).as("sum"),
                max(col("total")).as("largest")));
        Stream.of(keys).forEach(key -> summary.add(max(col(key)).as(key)));
        String[] columns = Stream.concat(Stream.of(keys), Stream.of("amount")).toArray(String[]::new);
        return new Case(
                name,
                tables -> tables.scan(table, columns)
                        .aggregate(
                                List.of(keys),
                                count().as("size"),
                                sum(col("amount")).as("total"))
                        .aggregate(NO_KEYS, summary),
                """
                SELECT count(*), sum(size * size), sum(total), max(total), %s
                FROM (SELECT %s, count(*) AS size, sum(amount) AS total FROM %s GROUP BY ALL)""".formatted(
                                Stream.of(keys).map("max(%s)"::formatted).collect(joining(", ")),
                                String.join(", ", keys),
                                table));
    }

    private static Case join(String name, String probeKey, String build, String buildKey) {
        return new Case(
                name,
                tables -> tables.scan("probes", probeKey, "amount")
                        .join(tables.scan(build, buildKey, "weight"), probeKey, buildKey)
                        .aggregate(
                                NO_KEYS,
                                count().as("pairs"),
                                sum(col("amount").times(col("weight"))).as("products")),
                "SELECT count(*), sum(amount * weight) FROM probes JOIN %s ON %s = %s"
                        .formatted(build, probeKey, buildKey));
    }

    private static Case distinctCount() {
        return new Case(
                "distinct-count",
                tables -> tables.scan("probes", "large_id")
                        .aggregate(NO_KEYS, count(col("large_id")).distinct().as("ids")),
                "SELECT count(DISTINCT large_id) FROM probes");
    }

    /** An offset without a limit keeps the sort from being dropped, and from becoming a top-N. */
    private static Case sort(String name, String table, int rows) {
        return new Case(
                name,
                tables -> tables.scan(table, "all_different", "amount")
                        .orderBy(asc("all_different"))
                        .offset(rows / 2)
                        .aggregate(
                                NO_KEYS,
                                count().as("rows"),
                                min(col("all_different")).as("middle"),
                                sum(col("amount")).as("sum")),
                """
                SELECT count(*), min(all_different), sum(amount)
                FROM (SELECT all_different, amount FROM %s ORDER BY all_different OFFSET %s)""".formatted(table, rows / 2));
    }

    private static Case topN() {
        return new Case(
                "top-n",
                tables -> tables.scan("integers", "all_different", "amount")
                        .topN(100, desc("amount").nullsLast(), asc("all_different")),
                "SELECT all_different, amount FROM integers ORDER BY amount DESC NULLS LAST, all_different LIMIT 100",
                List.of("amount", "all_different"));
    }

    private static Case window() {
        return new Case(
                "window",
                tables -> tables.scan("integers", "many", "amount")
                        .window(
                                List.of("many"),
                                List.of(asc("amount")),
                                rank().as("place"),
                                over(sum(col("amount"))).as("running"))
                        .aggregate(
                                NO_KEYS,
                                sum(col("place").times(col("amount"))).as("weighted"),
                                sum(col("running")).as("sum")),
                """
                SELECT sum(place * amount), sum(running)
                FROM (SELECT amount, rank() OVER w AS place, sum(amount) OVER w AS running
                      FROM integers WINDOW w AS (PARTITION BY many ORDER BY amount))""");
    }

    private static Case regularExpression(String pattern) {
        return match("regexp", call("regexp_like", col("note"), pattern), "regexp_matches(note, '" + pattern + "')");
    }

    private static Case match(String name, Expression condition, String sqlCondition) {
        return new Case(
                name,
                tables -> tables.scan("measures", "note").filter(condition).aggregate(NO_KEYS, count().as("matches")),
                "SELECT count(*) FROM measures WHERE " + sqlCondition);
    }

    private static Case arithmetic() {
        Expression x = col("x");
        Expression y = col("y");
        Expression z = col("z");
        return new Case(
                "arithmetic",
                tables -> tables.scan("measures", "x", "y", "z")
                        .aggregate(
                                NO_KEYS,
                                sum(x.times(y).plus(x.minus(y).dividedBy(z.plus(1.0))))
                                        .as("mixed"),
                                sum(call("sqrt", x.times(x).plus(y.times(y)))).as("lengths")),
                "SELECT sum(x * y + (x - y) / (z + 1)), sum(sqrt(x * x + y * y)) FROM measures");
    }
}
