package dev.sluice.sql.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes one query over the {@link RandomTables}, whose rows do not depend on the plan. It can fail only by a scalar subquery with
 * too many rows, since every division is guarded. All values are small integers.
 */
final class RandomQuery {
    private static final List<String> COMPARISONS = List.of("=", "=", "<>", "<", "<=", ">", ">=");
    private static final List<String> JOINS = List.of("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "CROSS");

    private final Random random;
    private final String text;
    private int aliases;
    private boolean mayHaveTooManyRows;

    /** Calcite refuses a window anywhere in a HAVING, even in a subquery. */
    private int enclosingHavings;

    /** How many more subqueries and derived tables may be written. */
    private int budget;

    /** The columns of one query, and those of the queries around it. */
    private record Scope(List<String> own, List<String> outer) {
        List<String> all() {
            return Stream.concat(own.stream(), outer.stream()).toList();
        }
    }

    private record From(String text, List<String> columns) {}

    RandomQuery(long seed) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.budget = 1 + random.nextInt(4);
        this.text = query(List.of(), 1 + random.nextInt(3));
    }

    boolean mayHaveTooManyRows() {
        return mayHaveTooManyRows;
    }

    String text() {
        return text.replace("«", "").replaceAll("¦[^»]*»", "");
    }

    /** DuckDB compares rows as structs, in which nulls are equal, so it is given their IN spelled out. */
    String textForDuckDb() {
        return text.replaceAll("«[^¦]*¦", "").replace("»", "");
    }

    /** Its columns are c0, c1 and so on. */
    private String query(List<String> outer, int width) {
        if (chance(10)) {
            String operator = oneOf(List.of("UNION", "INTERSECT", "EXCEPT")) + (chance(50) ? " ALL" : "");
            return "(%s) %s (%s)".formatted(select(outer, width), operator, select(outer, width));
        }
        String select = select(outer, width);
        return chance(12) ? select + limit(width, random.nextInt(4)) : select;
    }

    private String limit(int width, int count) {
        String order =
                IntStream.range(0, width).mapToObj(i -> "c" + i + direction()).collect(Collectors.joining(", "));
        return " ORDER BY " + order + " LIMIT " + count + (chance(25) ? " OFFSET 1" : "");
    }

    private String select(List<String> outer, int width) {
        From from = from(outer);
        Scope scope = new Scope(from.columns, outer);
        String source = from.text + where(scope);
        if (chance(22)) {
            return grouped(scope, source, width);
        }
        return "SELECT " + (chance(12) ? "DISTINCT " : "")
                + items(width, () -> enclosingHavings == 0 && chance(8) ? window(scope) : value(scope, 2)) + source;
    }

    private String grouped(Scope scope, String source, int width) {
        List<String> keys = Stream.generate(() -> oneOf(scope.own))
                .limit(random.nextInt(3))
                .distinct()
                .toList();
        String grouping = keys.isEmpty()
                ? ""
                : (chance(15) ? " GROUP BY ROLLUP (%s)" : " GROUP BY %s").formatted(String.join(", ", keys));
        Scope after = new Scope(keys, scope.outer);
        String items = items(
                width,
                () -> keys.isEmpty() || chance(50)
                        ? aggregate(scope)
                        : chance(25) && spend() ? scalarSubquery(after.all()) : value(after, 1));
        return "SELECT " + items + source + grouping + (chance(30) ? having(scope, after) : "");
    }

    private String having(Scope rows, Scope groups) {
        enclosingHavings++;
        String condition = !groups.own.isEmpty() && chance(50)
                ? condition(groups, 1)
                : aggregate(rows) + comparison() + value(groups, 1);
        enclosingHavings--;
        return " HAVING " + condition;
    }

    private String items(int width, Supplier<String> item) {
        return IntStream.range(0, width).mapToObj(i -> item.get() + " AS c" + i).collect(Collectors.joining(", "));
    }

    private String where(Scope scope) {
        List<String> parts = new ArrayList<>();
        if (!scope.outer.isEmpty() && chance(65)) {
            parts.add(oneOf(scope.own) + (chance(65) ? " = " : comparison()) + oneOf(scope.outer));
        }
        while (parts.size() < 3 && chance(parts.isEmpty() ? 70 : 30)) {
            parts.add(condition(scope, 2));
        }
        return parts.isEmpty() ? "" : " WHERE " + String.join(" AND ", parts);
    }

    private From from(List<String> outer) {
        // Past eight tables, joins are ordered in another way.
        boolean wide = aliases == 0 && chance(8);
        From from = table(outer);
        for (int joins = 0; wide ? joins < 9 : joins < 4 && chance(outer.isEmpty() ? 45 : 20); joins++) {
            from = join(from, outer, oneOf(wide ? List.of("INNER", "LEFT") : JOINS));
        }
        return new From(" FROM " + from.text, from.columns);
    }

    private From join(From left, List<String> outer, String kind) {
        boolean lateral = !kind.equals("RIGHT") && !kind.equals("FULL") && chance(15) && spend();
        From right = lateral ? derived("LATERAL ", new Scope(left.columns, outer).all()) : table(outer);
        Scope both = new Scope(new Scope(left.columns, right.columns).all(), outer);
        String on = oneOf(left.columns) + (chance(80) ? " = " : comparison()) + oneOf(right.columns);
        if (lateral && chance(60)) {
            on = "TRUE";
        } else if (chance(40)) {
            on += (chance(75) ? " AND " : " OR ") + condition(both, 1);
        }
        return new From(
                left.text + " " + kind + " JOIN " + right.text + (kind.equals("CROSS") ? "" : " ON " + on), both.own);
    }

    private From table(List<String> outer) {
        if (chance(15) && spend()) {
            return derived("", outer);
        }
        String alias = "r" + aliases++;
        // The last table is empty, and would leave too many results so.
        String name = "t" + random.nextInt(RandomTables.COUNT - (chance(20) ? 0 : 1));
        return new From(name + " " + alias, List.of(alias + ".a", alias + ".b", alias + ".c"));
    }

    private From derived(String prefix, List<String> outer) {
        String alias = "r" + aliases++;
        return new From(prefix + "(" + query(outer, 2) + ") " + alias, List.of(alias + ".c0", alias + ".c1"));
    }

    private String condition(Scope scope, int depth) {
        if (chance(35) && spend()) {
            return subqueryCondition(scope);
        }
        String column = column(scope);
        return switch (random.nextInt(depth == 0 ? 6 : 14)) {
            case 0, 1 -> column + comparison() + constant();
            case 2, 3 -> column + comparison() + column(scope);
            case 4 -> "(" + column + (chance(40) ? " IS NULL)" : " IS NOT NULL)");
            case 5 -> "%s %sIN (%s, %s)".formatted(column, not(), constant(), chance(15) ? "NULL" : constant());
            case 6, 7 -> "(%s OR %s)".formatted(condition(scope, depth - 1), condition(scope, depth - 1));
            case 8 ->
                "NOT (%s %s %s)"
                        .formatted(condition(scope, depth - 1), chance(50) ? "AND" : "OR", condition(scope, depth - 1));
            case 9 -> {
                String shared = condition(scope, 0);
                yield "((%s AND %s) OR (%s AND %s))"
                        .formatted(
                                shared,
                                condition(scope, 0),
                                condition(scope, 0),
                                chance(50) ? shared : condition(scope, 0));
            }
            case 10 ->
                (chance(70) ? "(%s <> 0 AND 6 / %s%s%s)" : "(%s = 0 OR 6 / %s%s%s)")
                        .formatted(column, column, comparison(), column(scope));
            case 11 -> "(%s IS %sDISTINCT FROM %s)".formatted(column, not(), value(scope, depth - 1));
            default -> value(scope, depth) + comparison() + value(scope, depth - 1);
        };
    }

    private String subqueryCondition(Scope scope) {
        List<String> outer = chance(75) ? scope.all() : List.of();
        return switch (random.nextInt(9)) {
            case 0, 1, 2 -> "%sEXISTS (%s)".formatted(not(), query(outer, 1));
            case 3, 4 -> "%s %sIN (%s)".formatted(value(scope, 1), not(), query(outer, 1));
            case 5 ->
                "(%s%s%s (%s))".formatted(value(scope, 1), comparison(), chance(50) ? "ANY" : "ALL", query(outer, 1));
            case 6 -> rowIn(scope, outer);
            default -> value(scope, 0) + comparison() + scalarSubquery(outer);
        };
    }

    private String rowIn(Scope scope, List<String> outer) {
        String first = column(scope);
        String second = column(scope);
        String alias = "r" + aliases++;
        String greatest = "(SELECT coalesce(max(coalesce(2 * CAST(%s = %s.c0 AND %s = %s.c1 AS INTEGER), 1)), 0) FROM ("
                .formatted(first, alias, second, alias);
        return "%s(«(%s, %s) IN (¦nullif(%s»%s«)¦) %s), 1) = 2»)"
                .formatted(not(), first, second, greatest, query(outer, 2), alias);
    }

    private String scalarSubquery(List<String> outer) {
        if (chance(35)) {
            boolean limited = chance(75);
            mayHaveTooManyRows |= !limited;
            return "(" + select(outer, 1) + (limited ? limit(1, 1) : "") + ")";
        }
        From from = from(outer);
        Scope scope = new Scope(from.columns, outer);
        String total = chance(30)
                ? "coalesce(%s, 7) + %s".formatted(aggregate(scope), column(new Scope(List.of(), outer)))
                : aggregate(scope);
        String having = chance(12) ? having(scope, new Scope(List.of(), outer)) : "";
        return "(SELECT " + total + from.text + where(scope) + having + ")";
    }

    private String value(Scope scope, int depth) {
        if (depth > 0 && chance(15) && spend()) {
            return chance(60)
                    ? scalarSubquery(chance(80) ? scope.all() : List.of())
                    : "CAST(%s AS INTEGER)".formatted(subqueryCondition(scope));
        }
        String column = column(scope);
        return switch (depth == 0 ? 0 : random.nextInt(12)) {
            case 1 -> constant();
            case 2 -> "(%s %s %s)".formatted(column, oneOf(List.of("+", "-", "*")), value(scope, depth - 1));
            case 3 -> "coalesce(%s, %s)".formatted(column, value(scope, depth));
            case 4 ->
                "CASE WHEN %s THEN %s ELSE %s END"
                        .formatted(condition(scope, depth - 1), value(scope, depth - 1), column);
            case 5 -> "CASE WHEN %s <> 0 THEN %s / %s END".formatted(column, value(scope, depth - 1), column);
            default -> column;
        };
    }

    /** An aggregate of outer columns alone would belong to the outer query. */
    private String aggregate(Scope scope) {
        String argument = oneOf(scope.own) + (chance(20) ? " + " + value(scope, 1) : "");
        String filter =
                chance(10) ? " FILTER (WHERE %s%s%s)".formatted(oneOf(scope.own), comparison(), column(scope)) : "";
        return switch (random.nextInt(6)) {
            case 0 -> "count(*)" + filter;
            case 1 -> "count(%s%s)%s".formatted(chance(40) ? "DISTINCT " : "", argument, filter);
            case 2, 3 -> "CAST(sum(%s)%s AS BIGINT)".formatted(argument, filter);
            default -> "%s(%s)%s".formatted(chance(50) ? "min" : "max", argument, filter);
        };
    }

    /** Only functions that give peers the same value. */
    private String window(Scope scope) {
        String partition = chance(60) ? "PARTITION BY " + column(scope) : "";
        String order = " ORDER BY " + oneOf(scope.own) + direction();
        return chance(40)
                ? "%s() OVER (%s%s)".formatted(chance(50) ? "rank" : "dense_rank", partition, order)
                : "%s(%s) OVER (%s%s)"
                        .formatted(
                                oneOf(List.of("count", "min", "max")),
                                value(scope, 1),
                                partition,
                                chance(50) ? order : "");
    }

    private String column(Scope scope) {
        List<String> columns = scope.own.isEmpty() || (!scope.outer.isEmpty() && chance(20)) ? scope.outer : scope.own;
        return columns.isEmpty() ? constant() : oneOf(columns);
    }

    private String constant() {
        return String.valueOf(random.nextInt(RandomTables.VALUES));
    }

    private String comparison() {
        return " " + oneOf(COMPARISONS) + " ";
    }

    private String direction() {
        return (chance(50) ? " ASC" : " DESC") + (chance(50) ? " NULLS FIRST" : " NULLS LAST");
    }

    private String not() {
        return chance(45) ? "NOT " : "";
    }

    private boolean spend() {
        return budget-- > 0;
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
