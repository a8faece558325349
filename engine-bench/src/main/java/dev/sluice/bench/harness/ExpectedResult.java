package dev.sluice.bench.harness;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The peer's answer to a query, with the freedom that SQL leaves: rows that tie on the sort columns may come in any
 * order, and a limit may cut a tie anywhere.
 *
 * <p>Exact types compare exactly. Where either value is floating-point, they may differ by a relative 1e-9, or by
 * rounding to the other's scale if that is a decimal.
 */
public final class ExpectedResult {
    private static final double TOLERANCE = 1e-9;

    /** Rows that can stand for one another, as far as a hash can tell. */
    private record Bucket(int rank, List<@Nullable Object> exactValues) {}

    private final List<List<@Nullable Object>> rows;
    private final int[] ranks;
    private final int limit;

    /**
     * An answer whose sort keys are among its columns.
     *
     * @param rows the peer's rows in order, with those past the limit that may tie with the last one
     * @param sortColumns the positions of the sort columns; with none, all rows tie
     * @param limit the most rows that the query returns
     */
    public ExpectedResult(List<List<@Nullable Object>> rows, List<Integer> sortColumns, int limit) {
        this(rows, ranks(rows, sortColumns), limit);
    }

    /** Rows tie if they have the same rank. */
    ExpectedResult(List<List<@Nullable Object>> rows, int[] ranks, int limit) {
        this.rows = rows;
        this.ranks = ranks;
        this.limit = limit;
    }

    /** Describes the first way in which {@code actual} is wrong. */
    public Optional<String> difference(List<List<@Nullable Object>> actual) {
        int count = Math.min(rows.size(), limit);
        if (actual.size() != count) {
            return Optional.of(actual.size() + " rows, but the peer has " + count);
        }
        BitSet approximate = approximateColumns(rows);
        approximate.or(approximateColumns(actual));
        Map<Bucket, List<List<@Nullable Object>>> unmatched = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            unmatched
                    .computeIfAbsent(bucket(ranks[row], rows.get(row), approximate), bucket -> new ArrayList<>())
                    .add(rows.get(row));
        }
        for (int row = 0; row < count; row++) {
            List<List<@Nullable Object>> candidates = unmatched.get(bucket(ranks[row], actual.get(row), approximate));
            if (candidates == null || !removeMatch(candidates, actual.get(row))) {
                return Optional.of(
                        "row " + (row + 1) + " is " + actual.get(row) + ", but the peer has " + rows.get(row));
            }
        }
        return Optional.empty();
    }

    /** For each row, the position of the first row that it ties with. */
    private static int[] ranks(List<List<@Nullable Object>> rows, List<Integer> sortColumns) {
        int[] ranks = new int[rows.size()];
        for (int row = 1; row < ranks.length; row++) {
            List<@Nullable Object> first = rows.get(ranks[row - 1]);
            List<@Nullable Object> current = rows.get(row);
            boolean tie = sortColumns.stream().allMatch(column -> same(first.get(column), current.get(column)));
            ranks[row] = tie ? ranks[row - 1] : row;
        }
        return ranks;
    }

    private static BitSet approximateColumns(List<List<@Nullable Object>> rows) {
        BitSet columns = new BitSet();
        for (List<@Nullable Object> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                if (isFloatingPoint(row.get(column))) {
                    columns.set(column);
                }
            }
        }
        return columns;
    }

    private static Bucket bucket(int rank, List<@Nullable Object> row, BitSet approximate) {
        List<@Nullable Object> exactValues = new ArrayList<>(row.size());
        for (int column = 0; column < row.size(); column++) {
            exactValues.add(approximate.get(column) ? null : canonical(row.get(column)));
        }
        return new Bucket(rank, exactValues);
    }

    private static boolean removeMatch(List<List<@Nullable Object>> candidates, List<@Nullable Object> row) {
        for (Iterator<List<@Nullable Object>> each = candidates.iterator(); each.hasNext(); ) {
            List<@Nullable Object> candidate = each.next();
            if (sameRow(candidate, row)) {
                each.remove();
                return true;
            }
        }
        return false;
    }

    static boolean sameRow(List<@Nullable Object> left, List<@Nullable Object> right) {
        return IntStream.range(0, left.size()).allMatch(column -> same(left.get(column), right.get(column)));
    }

    private static boolean same(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Number a && right instanceof Number b && (isFloatingPoint(a) || isFloatingPoint(b))) {
            return close(a, b);
        }
        return Objects.equals(canonical(left), canonical(right));
    }

    private static boolean close(Number left, Number right) {
        double a = left.doubleValue();
        double b = right.doubleValue();
        if (!Double.isFinite(a) || !Double.isFinite(b)) {
            return Double.compare(a, b) == 0;
        }
        double allowed = TOLERANCE * Math.max(Math.abs(a), Math.abs(b)) + rounding(left) + rounding(right);
        return Math.abs(a - b) <= allowed;
    }

    /** How far a decimal may lie from the number that was rounded to give it. */
    private static double rounding(Number value) {
        return value instanceof BigDecimal decimal ? decimal.ulp().doubleValue() / 2 : 0;
    }

    /** The engines give exact numbers different widths and scales; only the value counts. */
    private static @Nullable Object canonical(@Nullable Object value) {
        return value instanceof Number && !isFloatingPoint(value)
                ? new BigDecimal(value.toString()).stripTrailingZeros()
                : value;
    }

    private static boolean isFloatingPoint(@Nullable Object value) {
        return value instanceof Double || value instanceof Float;
    }
}
