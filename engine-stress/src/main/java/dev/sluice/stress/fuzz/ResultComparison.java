package dev.sluice.stress.fuzz;

import dev.sluice.stress.fuzz.query.Step;
import dev.sluice.type.RowType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the rows of two answers. Exact columns must be equal, floating-point ones too; rounded columns may differ by
 * one part in 10⁹. Rows pair by their exact columns, so rounding cannot put them out of step as a sort would.
 */
final class ResultComparison {
    private static final double TOLERANCE = 1e-9;

    /** Where a result should be zero, what rounding leaves is not small beside it. */
    private static final double NEGLIGIBLE = 1e-12;

    private ResultComparison() {}

    static boolean same(Step query, List<List<@Nullable Object>> one, List<List<@Nullable Object>> other) {
        RowType type = query.type();
        if (one.size() != other.size() || !cut(one, type, query.order()).equals(cut(other, type, query.order()))) {
            return false;
        }
        List<String> exact = Step.exactColumns(type);
        List<String> rounded =
                type.names().stream().filter(name -> !exact.contains(name)).toList();
        Map<List<?>, List<List<?>>> unpaired = new HashMap<>();
        for (List<@Nullable Object> row : one) {
            unpaired.computeIfAbsent(cells(row, type, exact), key -> new ArrayList<>())
                    .add(cells(row, type, rounded));
        }
        return other.stream()
                .allMatch(row -> removeClose(
                        unpaired.getOrDefault(cells(row, type, exact), List.of()), cells(row, type, rounded)));
    }

    private static boolean removeClose(List<List<?>> candidates, List<?> cells) {
        for (int index = candidates.size() - 1; index >= 0; index--) {
            List<?> candidate = candidates.get(index);
            if (IntStream.range(0, cells.size()).allMatch(cell -> close(candidate.get(cell), cells.get(cell)))) {
                candidates.remove(index);
                return true;
            }
        }
        return false;
    }

    private static boolean close(@Nullable Object one, @Nullable Object other) {
        return Objects.equals(one, other)
                || (one instanceof Double first
                        && other instanceof Double second
                        && Math.abs(first - second)
                                <= NEGLIGIBLE + TOLERANCE * Math.min(Math.abs(first), Math.abs(second))
                        && Double.isFinite(first - second));
    }

    private static List<List<?>> cut(List<List<@Nullable Object>> rows, RowType type, List<String> columns) {
        return rows.stream().<List<?>>map(row -> cells(row, type, columns)).toList();
    }

    private static List<?> cells(List<@Nullable Object> row, RowType type, List<String> columns) {
        return columns.stream()
                .map(name -> canonical(row.get(type.indexOf(name))))
                .toList();
    }

    /** A value whose {@code equals} is SQL's IS NOT DISTINCT FROM. */
    private static @Nullable Object canonical(@Nullable Object value) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() + 0.0;
        }
        if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros();
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(ResultComparison::canonical).toList();
        }
        if (value instanceof Map<?, ?> map) {
            return Arrays.asList(canonical(new ArrayList<>(map.keySet())), canonical(new ArrayList<>(map.values())));
        }
        return value;
    }
}
