package dev.sluice.internal.testing;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares two results as Java values, and so shares no code with what it checks. Exact types compare exactly, and
 * floating-point values to within rounding.
 */
public final class RowComparison {
    private static final double DOUBLE_TOLERANCE = 1e-9;
    private static final double FLOAT_TOLERANCE = 1e-5;

    private RowComparison() {}

    /** The first difference, if there is one. */
    public static Optional<String> difference(
            List<? extends List<?>> expected, List<? extends List<?>> actual, boolean ordered) {
        List<? extends List<?>> left = ordered ? expected : sorted(expected);
        List<? extends List<?>> right = ordered ? actual : sorted(actual);
        for (int row = 0; row < Math.max(left.size(), right.size()); row++) {
            if (row >= left.size() || row >= right.size() || compare(left.get(row), right.get(row), true) != 0) {
                return Optional.of("expected " + left.size() + " rows and got " + right.size() + "; "
                        + (ordered ? "row " : "sorted row ") + row + " should be " + show(left, row) + " but is "
                        + show(right, row));
            }
        }
        return Optional.empty();
    }

    public static void assertSame(List<? extends List<?>> expected, List<? extends List<?>> actual, boolean ordered) {
        difference(expected, actual, ordered).ifPresent(difference -> {
            throw new AssertionError(difference);
        });
    }

    private static List<List<?>> sorted(List<? extends List<?>> rows) {
        List<List<?>> copy = new ArrayList<>(rows);
        copy.sort((left, right) -> compare(left, right, false));
        return copy;
    }

    private static String show(List<? extends List<?>> rows, int row) {
        return row < rows.size() ? Arrays.deepToString(rows.get(row).toArray()) : "missing";
    }

    @SuppressWarnings("unchecked")
    private static int compare(@Nullable Object left, @Nullable Object right, boolean tolerant) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (left instanceof Number number && right instanceof Number other) {
            return compareNumbers(number, other, tolerant);
        }
        if (left instanceof List<?> list && right instanceof List<?> other) {
            return compareAll(list, other, tolerant);
        }
        if (left instanceof Map<?, ?> map && right instanceof Map<?, ?> other) {
            int keys = compareAll(map.keySet(), other.keySet(), tolerant);
            return keys != 0 ? keys : compareAll(map.values(), other.values(), tolerant);
        }
        if (left instanceof byte[] bytes && right instanceof byte[] other) {
            return Arrays.compareUnsigned(bytes, other);
        }
        if (left.getClass() == right.getClass() && left instanceof Comparable) {
            return ((Comparable<Object>) left).compareTo(right);
        }
        return (left.getClass().getName() + left).compareTo(right.getClass().getName() + right);
    }

    private static int compareNumbers(Number left, Number right, boolean tolerant) {
        boolean single = left instanceof Float || right instanceof Float;
        if (!single && !(left instanceof Double || right instanceof Double)) {
            return exact(left).compareTo(exact(right));
        }
        double first = left.doubleValue() + 0.0;
        double second = right.doubleValue() + 0.0;
        double tolerance = (single ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE) * Math.min(Math.abs(first), Math.abs(second));
        return tolerant && Math.abs(first - second) < tolerance ? 0 : Double.compare(first, second);
    }

    private static BigDecimal exact(Number number) {
        return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    }

    private static int compareAll(Collection<?> left, Collection<?> right, boolean tolerant) {
        Iterator<?> others = right.iterator();
        for (Object value : left) {
            int order = others.hasNext() ? compare(value, others.next(), tolerant) : 1;
            if (order != 0) {
                return order;
            }
        }
        return others.hasNext() ? -1 : 0;
    }
}
