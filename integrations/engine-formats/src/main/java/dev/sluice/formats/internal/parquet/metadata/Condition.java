package dev.sluice.formats.internal.parquet.metadata;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.parquet.layout.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One of a scan's filters, as a test of statistics. Immutable. */
final class Condition {
    private final Field.Leaf leaf;
    private final Predicate<Summary> mayMatch;

    private Condition(Field.Leaf leaf, Predicate<Summary> mayMatch) {
        this.leaf = leaf;
        this.mayMatch = mayMatch;
    }

    /** Those of the scan's filters, as they are now, that statistics can answer. */
    static List<Condition> of(ScanContext scan, Schema schema) {
        List<Condition> conditions = new ArrayList<>();
        for (ColumnFilter filter : scan.filters()) {
            if (schema.field(filter.column()) instanceof Field.Leaf leaf) {
                Predicate<Summary> test = test(filter);
                if (test != null) {
                    conditions.add(new Condition(leaf, test));
                }
            }
        }
        return conditions;
    }

    Field.Leaf leaf() {
        return leaf;
    }

    /** False only if no row passes the filter. */
    boolean mayMatch(Summary summary) {
        return mayMatch.test(summary);
    }

    private static @Nullable Predicate<Summary> test(ColumnFilter filter) {
        if (filter instanceof ColumnFilter.IsNull) {
            return summary -> summary.nulls() != 0;
        }
        if (filter instanceof ColumnFilter.IsNotNull) {
            return someValue(bounds -> true);
        }
        if (filter instanceof ColumnFilter.Range range) {
            return someValue(overlaps(range));
        }
        return filter instanceof ColumnFilter.In in ? someValue(containsAny(in.values())) : null;
    }

    private static Predicate<Summary> someValue(Predicate<Summary.Bounds> mayBeWithin) {
        return summary -> summary.nulls() != summary.rows()
                && (summary.bounds() == null
                        || mayBeWithin.test(summary.bounds())
                        || (summary.mayHaveNaN() && mayBeWithin.test(new Summary.Bounds(Double.NaN, Double.NaN))));
    }

    private static Predicate<Summary.Bounds> overlaps(ColumnFilter.Range range) {
        Object low = range.low() == null ? null : Keys.of(range.low());
        Object high = range.high() == null ? null : Keys.of(range.high());
        return bounds -> (low == null || precedes(low, bounds.max(), range.lowInclusive()))
                && (high == null || precedes(bounds.min(), high, range.highInclusive()));
    }

    private static Predicate<Summary.Bounds> containsAny(List<Object> values) {
        NavigableSet<Object> keys = new TreeSet<>(Keys::compare);
        values.forEach(value -> keys.add(Keys.of(value)));
        return bounds -> {
            Object least = keys.ceiling(bounds.min());
            return least != null && precedes(least, bounds.max(), true);
        };
    }

    private static boolean precedes(Object left, Object right, boolean orEquals) {
        int order = Keys.compare(left, right);
        return order < 0 || (orEquals && order == 0);
    }
}
