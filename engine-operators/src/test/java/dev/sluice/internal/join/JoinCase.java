package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.testing.PlanAssert.row;

import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random join of two small tables, with the answer that two plain loops give. */
final class JoinCase {
    /** A key on column 0 (a number), 1 (a string) or 2 (another number) of both sides. */
    record KeyColumn(int column, JoinKey.Nulls nulls) {}

    private static final int COMPARED = 3;
    private static final int WIDTH = 5;

    private final JoinType type;
    private final List<KeyColumn> keys;
    private final boolean residual;
    private final List<List<Object>> probe;
    private final List<List<Object>> build;

    JoinCase(JoinType type, List<KeyColumn> keys, boolean residual, Random random) {
        this(type, keys, residual, false, random);
    }

    JoinCase(JoinType type, List<KeyColumn> keys, boolean residual, boolean uniqueBuildKeys, Random random) {
        this.type = type;
        this.keys = keys;
        this.residual = residual;
        this.probe = rows(random, 20 + random.nextInt(5), 0, false);
        this.build = rows(random, 12 + random.nextInt(8), 2, uniqueBuildKeys);
    }

    /** The same with so many rows on each side. */
    JoinCase cutTo(int probeRows, int buildRows) {
        probe.subList(probeRows, probe.size()).clear();
        build.subList(buildRows, build.size()).clear();
        return this;
    }

    PlanBuilder hashJoin() {
        return scan("p", probe).join(join());
    }

    PlanBuilder mergeJoin() {
        probe.sort(keyOrder());
        build.sort(keyOrder());
        return scan("p", probe).mergeJoin(join());
    }

    /** The order of either side's rows, and of a merge join's. */
    Comparator<List<Object>> keyOrder() {
        Comparator<List<Object>> order = Comparator.nullsFirst(null);
        for (KeyColumn key : keys) {
            order = order.thenComparing(row -> sortableKey(row, key.column), Comparator.nullsLast(String::compareTo));
        }
        return order;
    }

    List<List<Object>> expected() {
        List<List<Object>> rows = new ArrayList<>();
        List<Object> nulls = Collections.nCopies(WIDTH, null);
        for (List<Object> left : probe) {
            List<Boolean> answers =
                    build.stream().map(right -> matches(left, right)).toList();
            Boolean any = answers.contains(true) ? Boolean.TRUE : answers.contains(null) ? null : Boolean.FALSE;
            switch (type) {
                case INNER, LEFT, RIGHT, FULL -> {
                    build.stream()
                            .filter(right -> matches(left, right))
                            .forEach(right -> rows.add(concat(left, right)));
                    addIf(!any && (type == JoinType.LEFT || type == JoinType.FULL), concat(left, nulls), rows);
                }
                case SEMI -> addIf(any, left, rows);
                case ANTI -> addIf(Boolean.FALSE.equals(any), left, rows);
                case MARK -> rows.add(concat(left, row(any)));
                default -> {}
            }
        }
        for (List<Object> right : build) {
            boolean any = probe.stream().anyMatch(left -> Boolean.TRUE.equals(matches(left, right)));
            switch (type) {
                case RIGHT, FULL -> addIf(!any, concat(nulls, right), rows);
                case RIGHT_SEMI -> addIf(any, right, rows);
                case RIGHT_ANTI -> addIf(!any, right, rows);
                default -> {}
            }
        }
        return rows;
    }

    static Join of(JoinType type, PlanBuilder build) {
        return switch (type) {
            case INNER -> Join.inner(build);
            case LEFT -> Join.left(build);
            case RIGHT -> Join.right(build);
            case FULL -> Join.full(build);
            case SEMI -> Join.semi(build);
            case ANTI -> Join.anti(build);
            case MARK -> Join.mark(build, "mark");
            case RIGHT_SEMI -> Join.rightSemi(build);
            case RIGHT_ANTI -> Join.rightAnti(build);
        };
    }

    @Override
    public String toString() {
        return type + " on " + keys + (residual ? " with a residual" : "") + " of " + probe + " and " + build;
    }

    private Join join() {
        Join join = of(type, scan("b", build));
        for (KeyColumn key : keys) {
            String left = "p" + key.column;
            String right = "b" + key.column;
            join = switch (key.nulls) {
                case DISTINCT -> join.on(left, right);
                case EQUAL -> join.onNullEqual(left, right);
                case UNKNOWN -> join.onNullAware(left, right);
            };
        }
        return residual ? join.where(col("p3").gt(col("b3"))).where(col("p4").ne(col("b4"))) : join;
    }

    /** Null if it is unknown. */
    private Boolean matches(List<Object> left, List<Object> right) {
        boolean unknown = false;
        for (KeyColumn key : keys) {
            Object first = left.get(key.column);
            Object second = right.get(key.column);
            boolean hasNull = first == null || second == null;
            if (hasNull && key.nulls == JoinKey.Nulls.UNKNOWN) {
                unknown = true;
            } else if (!Objects.equals(first, second) || (hasNull && key.nulls == JoinKey.Nulls.DISTINCT)) {
                return false;
            }
        }
        if (residual && !passesResidual(left, right)) {
            return false;
        }
        return unknown ? null : Boolean.TRUE;
    }

    private static boolean passesResidual(List<Object> left, List<Object> right) {
        return left.get(COMPARED) instanceof Long first
                && right.get(COMPARED) instanceof Long second
                && first > second
                && left.get(4) instanceof String text
                && right.get(4) instanceof String other
                && !text.equals(other);
    }

    /** The probe's key, or else the build's of a row that has both sides' columns. */
    private static String sortableKey(List<Object> row, int column) {
        Object value = row.get(column) == null && row.size() == 2 * WIDTH ? row.get(WIDTH + column) : row.get(column);
        return value == null ? null : String.format("%3s", value);
    }

    private static List<List<Object>> rows(Random random, int count, int leastKey, boolean uniqueKeys) {
        List<List<Object>> rows = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            List<Object> row = row(
                    leastKey + (uniqueKeys ? i : random.nextInt(8)),
                    "s" + random.nextInt(3),
                    (long) random.nextInt(3),
                    (long) random.nextInt(5),
                    "t" + random.nextInt(4));
            row.replaceAll(value -> random.nextInt(9) == 0 ? null : value);
            rows.add(row);
        }
        return rows;
    }

    private static PlanBuilder scan(String side, List<List<Object>> rows) {
        RowType type = RowType.of(
                IntStream.range(0, WIDTH).mapToObj(column -> side + column).toList(),
                List.of(Type.BIGINT, Type.VARCHAR, Type.BIGINT, Type.BIGINT, Type.VARCHAR));
        return new ListedTable(type, rows).scan();
    }

    private static List<Object> concat(List<Object> left, List<Object> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    private static void addIf(boolean wanted, List<Object> row, List<List<Object>> rows) {
        if (wanted) {
            rows.add(row);
        }
    }
}
