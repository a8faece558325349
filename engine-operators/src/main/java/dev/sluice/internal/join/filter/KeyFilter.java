package dev.sluice.internal.join.filter;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.join.table.KeyRange;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.math.BigInteger;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one build key tell the probe side's scans: their range, by which a table skips whole batches, and
 * their set. One driver allocates and one fills it; after that any thread may ask for its filters.
 */
public final class KeyFilter implements AutoCloseable {
    private final Type probeType;
    private final KeyRange range;
    private final @Nullable KeySet keys;

    /** Allocates nothing. Where every set would take more than {@code maxBytes}, it gives only the range. */
    public KeyFilter(Type probeType, int rows, KeyRange range, long maxBytes) {
        this.probeType = probeType;
        this.range = range;
        if (Layout.of(probeType) == Layout.LONG
                && KeyRange.suitsBitmap(range.width(), rows)
                && range.width() / Byte.SIZE <= maxBytes) {
            this.keys = new KeyBitmap(range);
        } else {
            this.keys = BloomFilter.suits(rows, maxBytes) ? BloomFilter.forRows(rows) : null;
        }
    }

    public long bytesToAllocate() {
        return keys == null ? 0 : keys.bits.bytes();
    }

    public void allocate(Pool pool) {
        if (keys != null) {
            keys.bits.allocate(pool);
        }
    }

    /** The job that must run between allocation and {@link #add}. */
    public Job clearJob() {
        return keys == null ? () -> true : Job.fill(keys.bits.address(), keys.bits.bytes(), (byte) 0);
    }

    public void add(Vector values, Decoded scratch) {
        if (keys != null) {
            keys.add(scratch.set(values));
        }
    }

    /** The filters that can reject something, on the column that a scan knows the probe key as. */
    public List<ColumnFilter> on(String column) {
        List<ColumnFilter> filters = new ArrayList<>();
        if (Layout.of(probeType) == Layout.LONG && !range.isEmpty()) {
            addRange(column, filters);
        }
        if (keys != null && !keys.isWholeRange()) {
            filters.add(new KeyMembership(column, probeType, keys));
        }
        return filters;
    }

    @Override
    public void close() {
        if (keys != null) {
            keys.close();
        }
    }

    /** Bounds are values of the probe's type, which may be narrower than the build's. One at its edge is left out. */
    private void addRange(String column, List<ColumnFilter> filters) {
        KeyRange domain = domainOf(probeType);
        Object low = range.min() > domain.min() ? JavaValues.fromLong(probeType, clamp(range.min(), domain)) : null;
        Object high = range.max() < domain.max() ? JavaValues.fromLong(probeType, clamp(range.max(), domain)) : null;
        if (low != null || high != null) {
            filters.add(new ColumnFilter.Range(column, low, true, high, true));
        }
    }

    private static long clamp(long value, KeyRange domain) {
        return Math.max(domain.min(), Math.min(domain.max(), value));
    }

    private static KeyRange domainOf(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> new KeyRange(0, 1);
            case TIME -> new KeyRange(0, LocalTime.MAX.toNanoOfDay() / 1_000);
            case DECIMAL -> {
                long max = BigInteger.TEN.pow(type.precision()).longValueExact() - 1;
                yield new KeyRange(-max, max);
            }
            default -> {
                long min = -1L << (Byte.SIZE * Layout.widthOf(type) - 1);
                yield new KeyRange(min, ~min);
            }
        };
    }
}
