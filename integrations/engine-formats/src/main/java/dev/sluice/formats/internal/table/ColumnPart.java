package dev.sluice.formats.internal.table;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a file tells of a column in some of its rows, such as a row group.
 *
 * @param values how many of those rows are not null, as far as is known
 * @param min of the class that the column's type names; null, as {@code max} then is, if there is none to trust
 */
public record ColumnPart(
        long values,
        OptionalLong distinct,
        @Nullable Object min,
        @Nullable Object max) {
    private static final int HALVINGS = 40;

    /** Orders the values of one column. */
    @SuppressWarnings("unchecked")
    static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        return left instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) right)
                : ((Comparable<Object>) left).compareTo(right);
    }

    /** Joins parts into a whole that is {@code times} as large as they are together. */
    static ColumnPart whole(List<ColumnPart> all, double times) {
        List<ColumnPart> parts = all.stream()
                .filter(part -> part.values > 0)
                .sorted(Comparator.comparing(ColumnPart::min, ColumnPart::compare)
                        .thenComparing(ColumnPart::max, ColumnPart::compare))
                .toList();
        if (parts.isEmpty()) {
            return new ColumnPart(0, all.isEmpty() ? OptionalLong.empty() : OptionalLong.of(0), null, null);
        }
        long values = Math.round(
                times * parts.stream().mapToDouble(ColumnPart::values).sum());
        if (parts.get(parts.size() - 1).min == null) {
            return new ColumnPart(values, ofMixed(parts, values), null, null);
        }
        ColumnPart highest = parts.stream()
                .max(Comparator.comparing(ColumnPart::max, ColumnPart::compare))
                .orElseThrow();
        return new ColumnPart(values, ofBounded(parts, values, times), parts.get(0).min, highest.max);
    }

    /** The counts of parts whose ranges follow each other add up, less the values that end one and start the next. */
    private static OptionalLong ofBounded(List<ColumnPart> parts, long values, double times) {
        int shared = 0;
        for (int i = 1; i < parts.size(); i++) {
            int order = compare(parts.get(i - 1).max, parts.get(i).min);
            if (order > 0) {
                return ofMixed(parts, values);
            }
            shared += order == 0 ? 1 : 0;
        }
        List<ColumnPart> counted = counted(parts);
        if (counted.isEmpty()) {
            return OptionalLong.empty();
        }
        double share = counted.stream().mapToDouble(ColumnPart::values).sum() / (double) values;
        double sum =
                counted.stream().mapToDouble(part -> part.distinct.getAsLong()).sum();
        return OptionalLong.of(Math.max(1, Math.round(sum / share - shared * times)));
    }

    /** Each part is taken for a random draw from the same values. */
    private static OptionalLong ofMixed(List<ColumnPart> parts, long values) {
        return counted(parts).stream()
                .mapToLong(part -> Math.round(drawn(part.drawnFrom(), (double) values)))
                .max();
    }

    /** None if only small parts are counted: a writer that counts only what it can keep in a dictionary gave up on the rest. */
    private static List<ColumnPart> counted(List<ColumnPart> parts) {
        long largest = parts.stream().mapToLong(ColumnPart::values).max().orElseThrow();
        List<ColumnPart> counted =
                parts.stream().filter(part -> part.distinct.isPresent()).toList();
        return counted.stream().anyMatch(part -> part.values >= largest / 2) ? counted : List.of();
    }

    /** From how many values this many draws would give this many different ones. */
    private double drawnFrom() {
        double low = (double) distinct.getAsLong();
        double high = low * (double) values;
        for (int i = 0; i < HALVINGS; i++) {
            double middle = Math.sqrt(low * high);
            if (drawn(middle, (double) values) < (double) distinct.getAsLong()) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static double drawn(double from, double draws) {
        return -from * Math.expm1(-draws / from);
    }
}
