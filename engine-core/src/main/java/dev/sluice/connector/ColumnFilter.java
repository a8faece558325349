package dev.sluice.connector;

import dev.sluice.batch.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one column, which a table can use to skip data. Values are of the Java class that the column's {@link
 * dev.sluice.type.Type.Kind} names, and compare as the engine compares them: NaN is above infinity, and strings go by
 * their UTF-8 bytes. Only {@link IsNull} keeps a null.
 *
 * <p>Immutable; implemented by the engine. A kind never gains a part, but later releases may add kinds, so a table
 * ignores those that it does not know.
 */
public interface ColumnFilter {
    /** The name of the column that it tests. */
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

    /**
     * Keeps values that may be in a set too large to list, such as the keys of a join's build side. Thread-safe;
     * implemented by the engine.
     */
    interface Membership extends ColumnFilter {
        /** As {@link ColumnTest#keep}. */
        int keep(Column values, int[] rows, int count);
    }
}
