package dev.sluice.formats.internal.parquet.metadata;

import org.jspecify.annotations.Nullable;

/**
 * What can be trusted of the values in one column chunk or page.
 *
 * @param nulls {@link #UNKNOWN} if the file does not say
 * @param bounds null if there are none to trust
 * @param mayHaveNaN NaN is never within the bounds
 */
record Summary(long rows, long nulls, @Nullable Bounds bounds, boolean mayHaveNaN) {
    static final long UNKNOWN = -1;

    /** No value is outside these {@link Keys}, which need not be values themselves. */
    record Bounds(Object min, Object max) {}

    static Summary unknown(long rows) {
        return new Summary(rows, UNKNOWN, null, true);
    }
}
