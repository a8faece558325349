package dev.sluice.formats.internal.parquet.metadata;

import dev.sluice.formats.internal.parquet.layout.Conversion;
import dev.sluice.formats.internal.parquet.layout.Field;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TFieldIdEnum;

/**
 * Decides how much to believe of one leaf's statistics. Whatever is missing, in an unknown order or at odds with the rest
 * is left out, and never an error, since it only costs a read. Immutable.
 */
final class StatisticsReader {
    /** Until it took the name parquet-cpp-arrow, this writer compared the bytes of decimals wrongly. */
    private static final String MISORDERS_DECIMALS = "parquet-cpp version";

    // Thrift ids of the fields that Parquet 1.18 added.
    private static final int IEEE_754_TOTAL_ORDER = 2;
    private static final int NAN_COUNT = 9;
    private static final int NAN_COUNTS = 8;

    private final Field.Leaf leaf;
    private final boolean signed;
    private final boolean ordered;

    StatisticsReader(Field.Leaf leaf, LeafType.Order order, FileMetaData file) {
        this.leaf = leaf;
        this.signed = order == LeafType.Order.SIGNED;
        this.ordered = order != LeafType.Order.UNDEFINED
                && (file.isSetColumn_orders() ? declaresKnownOrder(leaf, file) : signed);
    }

    private static boolean declaresKnownOrder(Field.Leaf leaf, FileMetaData file) {
        if (leaf.index() >= file.column_orders.size()
                || (leaf.conversion() == Conversion.DECIMAL_BYTES
                        && file.isSetCreated_by()
                        && file.created_by.startsWith(MISORDERS_DECIMALS))) {
            return false;
        }
        ColumnOrder order = file.column_orders.get(leaf.index());
        return order.isSetTYPE_ORDER()
                || (newer(order, IEEE_754_TOTAL_ORDER) != null && leaf.type().isFloatingPoint());
    }

    Summary ofChunk(@Nullable Statistics stored, long rows) {
        // Below a list the counts are of elements, and tell nothing of rows.
        if (leaf.repetition() > 0) {
            return Summary.unknown(rows);
        }
        Statistics statistics = stored != null ? stored : new Statistics();
        Summary.Bounds bounds = statistics.isSetMin_value() || !signed
                ? bounds(statistics.min_value, statistics.max_value)
                : bounds(statistics.min, statistics.max);
        long nulls = statistics.isSetNull_count() ? statistics.null_count : Summary.UNKNOWN;
        return summary(rows, nulls, bounds, isZero(newer(statistics, NAN_COUNT)));
    }

    /** Whether an index has an entry for each page in each of its lists. */
    static boolean covers(ColumnIndex index, int pages) {
        return index.null_pages.size() == pages
                && index.min_values.size() == pages
                && index.max_values.size() == pages
                && (!index.isSetNull_counts() || index.null_counts.size() == pages)
                && (!(newer(index, NAN_COUNTS) instanceof List<?> counts) || counts.size() == pages);
    }

    Summary ofPage(ColumnIndex index, int page, long rows) {
        long nulls = index.isSetNull_counts() ? index.null_counts.get(page) : Summary.UNKNOWN;
        if (index.null_pages.get(page)) {
            // A writer that kept no statistics may call every page null, with a count of -1.
            boolean agrees = leaf.definition() > 0 && (!index.isSetNull_counts() || nulls == rows);
            return agrees ? new Summary(rows, rows, null, false) : Summary.unknown(rows);
        }
        Summary.Bounds bounds = bounds(index.min_values.get(page), index.max_values.get(page));
        return summary(
                rows,
                nulls == rows ? Summary.UNKNOWN : nulls,
                bounds,
                newer(index, NAN_COUNTS) instanceof List<?> counts && isZero(counts.get(page)));
    }

    /** A field that is found by its id, as a host such as Spark may bring an older library, which skips it. */
    private static <F extends TFieldIdEnum> @Nullable Object newer(TBase<?, F> struct, int id) {
        F field = struct.fieldForId(id);
        return field != null && struct.isSet(field) ? struct.getFieldValue(field) : null;
    }

    private static boolean isZero(@Nullable Object count) {
        return count instanceof Long number && number == 0;
    }

    private Summary summary(long rows, long claimedNulls, Summary.@Nullable Bounds bounds, boolean withoutNaN) {
        boolean possible = claimedNulls >= 0 && (bounds == null ? claimedNulls <= rows : claimedNulls < rows);
        long nulls = leaf.definition() == 0 ? 0 : possible ? claimedNulls : Summary.UNKNOWN;
        return new Summary(rows, nulls, bounds, leaf.type().isFloatingPoint() && !withoutNaN);
    }

    /** One bad bound discredits both: a writer that took NaN for one has compared the other with it. */
    private Summary.@Nullable Bounds bounds(@Nullable ByteBuffer storedMin, @Nullable ByteBuffer storedMax) {
        if (!ordered || storedMin == null || storedMax == null) {
            return null;
        }
        Object min = Keys.decode(leaf, storedMin);
        Object max = Keys.decode(leaf, storedMax);
        return min != null && max != null && Keys.compare(min, max) <= 0 ? new Summary.Bounds(min, max) : null;
    }
}
