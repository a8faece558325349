package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Bytes;
import java.util.List;

/**
 * The order and equality of values, stated once. NaN equals NaN and is above infinity; -0.0 equals 0.0; strings go by
 * their UTF-8 bytes; lists and structs go element by element. A null equals a null and is above every value.
 */
public final class Ordering {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final int DAYS_PER_MONTH = 30;

    private Ordering() {}

    /** A long that orders, as a signed number, as the double does, and is equal for equal doubles. */
    public static long key(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    /** The double that has this {@link #key}. */
    public static double fromKey(long key) {
        return Double.longBitsToDouble(key ^ ((key >> 63) >>> 1));
    }

    /** The whole days of an interval's length; with {@link #intervalMicros} it orders intervals. */
    public static long intervalDays(long high, long low) {
        return (long) DAYS_PER_MONTH * (int) low + (low >> 32) + Math.floorDiv(high, MICROS_PER_DAY);
    }

    /** What an interval's length has beyond its whole days. */
    public static long intervalMicros(long high) {
        return Math.floorMod(high, MICROS_PER_DAY);
    }

    /** Compares two values of one type. It dispatches on every call, so it is for ties and rare types. */
    public static int compare(FlatVector left, int leftPosition, FlatVector right, int rightPosition) {
        boolean leftNull = left.isNull(leftPosition);
        boolean rightNull = right.isNull(rightPosition);
        if (leftNull || rightNull) {
            return Boolean.compare(leftNull, rightNull);
        }
        if (left instanceof FixedVector fixed) {
            return compareFixed(fixed, leftPosition, (FixedVector) right, rightPosition);
        }
        if (left instanceof BytesVector bytes) {
            BytesVector other = (BytesVector) right;
            return Bytes.compare(
                    bytes.addressAt(leftPosition),
                    bytes.lengthAt(leftPosition),
                    other.addressAt(rightPosition),
                    other.lengthAt(rightPosition));
        }
        if (left instanceof ArrayVector lists) {
            return compareLists(lists, leftPosition, (ArrayVector) right, rightPosition);
        }
        return compareRows(((RowVector) left).fields(), leftPosition, ((RowVector) right).fields(), rightPosition);
    }

    private static int compareFixed(FixedVector left, int i, FixedVector right, int j) {
        return switch (Layout.of(left.type())) {
            case DOUBLE -> Long.compare(key(left.doubleAt(i)), key(right.doubleAt(j)));
            case WIDE_DECIMAL -> Int128.compare(left.highAt(i), left.longAt(i), right.highAt(j), right.longAt(j));
            case INTERVAL ->
                Int128.compare(
                        intervalDays(left.highAt(i), left.longAt(i)),
                        intervalMicros(left.highAt(i)),
                        intervalDays(right.highAt(j), right.longAt(j)),
                        intervalMicros(right.highAt(j)));
            default -> Long.compare(left.longAt(i), right.longAt(j));
        };
    }

    private static int compareLists(ArrayVector left, int i, ArrayVector right, int j) {
        int shared = Math.min(left.lengthAt(i), right.lengthAt(j));
        for (int at = 0; at < shared; at++) {
            int order = compare(left.elements(), left.startAt(i) + at, right.elements(), right.startAt(j) + at);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.lengthAt(i), right.lengthAt(j));
    }

    private static int compareRows(List<FlatVector> left, int i, List<FlatVector> right, int j) {
        for (int field = 0; field < left.size(); field++) {
            int order = compare(left.get(field), i, right.get(field), j);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
