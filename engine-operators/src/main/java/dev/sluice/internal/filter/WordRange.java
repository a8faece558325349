package dev.sluice.internal.filter;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.math.BigInteger;

/** The values, as {@link Words}, from {@code low} to {@code high} inclusive; none if {@code low} is the larger. */
public record WordRange(long low, long high) implements ValueTest {
    private static final BigInteger MIN = BigInteger.valueOf(Long.MIN_VALUE);
    private static final BigInteger MAX = BigInteger.valueOf(Long.MAX_VALUE);

    /** Of a wide decimal's range, this is the part that fits a long. */
    public static WordRange of(ColumnFilter.Range range, Type type) {
        Object from = range.low();
        Object to = range.high();
        BigInteger low = from == null
                ? MIN
                : bound(type, from, range.lowInclusive() ? 0 : 1).max(MIN);
        BigInteger high = to == null
                ? MAX
                : bound(type, to, range.highInclusive() ? 0 : -1).min(MAX);
        return low.compareTo(high) > 0 ? new WordRange(1, 0) : new WordRange(low.longValue(), high.longValue());
    }

    private static BigInteger bound(Type type, Object value, int step) {
        BigInteger word = Layout.of(type) == Layout.WIDE_DECIMAL
                ? JavaValues.unscaled(type, value)
                : BigInteger.valueOf(Words.of(type, value));
        return word.add(BigInteger.valueOf(step));
    }

    public boolean overlaps(long min, long max) {
        return Math.max(low, min) <= Math.min(high, max);
    }

    @Override
    public int keep(Decoded values, int[] rows, int[] out) {
        return low > high ? 0 : keepWithin(Words.read(values), rows, values.count(), low, high - low, out);
    }

    @Override
    public boolean narrow(Vector values, RowMask mask) {
        PackedLanes lanes = PackedLanes.of(values);
        if (lanes == null || !mask.isWorthReading(lanes.width())) {
            return false;
        }
        lanes.keepRange((FixedVector) values, low, high, true, mask);
        return true;
    }

    private static int keepWithin(long[] words, int[] rows, int count, long low, long span, int[] out) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long offset = words[i] - low;
            // The borrow of the unsigned span - offset. A comparison here becomes a branch whenever the JIT has
            // seen it go mostly one way, and then mispredicts for every other filter.
            long outside = ((~span & offset) | (~(span ^ offset) & (span - offset))) >>> 63;
            out[kept] = rows[i];
            kept += 1 - (int) outside;
        }
        return kept;
    }
}
