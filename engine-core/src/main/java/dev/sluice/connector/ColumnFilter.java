package dev.sluice.connector;

import dev.sluice.batch.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one column, which a table can use to skip data. Values are of the Java class that the column's {@link
 * dev.sluice.type.Type.Kind} names, and compare as the engine compares them: NaN is above infinity, and strings go by
 * their UTF-8 bytes. Only {@link IsNull} keeps a null. A table ignores the kinds that it does not know.
 */
public interface ColumnFilter {
    String column();

    /** Keeps values between two bounds; a null bound is no bound. */
    record Range(
            String column,
            @Nullable Object low,
            boolean lowInclusive,
            @Nullable Object high,
            boolean highInclusive) implements ColumnFilter {}

    /** Keeps values that equal one of a list. */
    record In(String column, List<Object> values) implements ColumnFilter {
        public In {
            values = List.copyOf(values);
        }
    }

    /** Keeps nulls. */
    record IsNull(String column) implements ColumnFilter {}

    /** Keeps all but nulls. */
    record IsNotNull(String column) implements ColumnFilter {}

    /** Keeps values that may be in a set too large to list, such as the keys of a join's build side. Thread-safe. */
    interface Membership extends ColumnFilter {
        /** Moves those of the first {@code count} of {@code rows} that pass to the front; returns how many do. */
        int keep(Column values, int[] rows, int count);
    }
}
