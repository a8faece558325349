package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.function.Supplier;

/** The value at a fixed offset from an order key. It may lie beyond what the key's type holds. One thread. */
abstract class KeyTarget {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** Becomes the value at the offset from this key. */
    abstract void aimFrom(FixedVector keys, int position);

    /** Negative if the key is less than the target, and positive if it is greater. */
    abstract int compareKey(FixedVector keys, int position);

    /** Checks an offset against the type of the key. It is added if {@code sign} is 1, and subtracted if it is -1. */
    static Supplier<KeyTarget> atOffset(Type key, Object offset, int sign) {
        Type offsetType = Literals.typeOf(offset);
        if (isNegativeOrEndless(offset)) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "an offset in RANGE is finite and not negative, unlike " + offset);
        }
        boolean isDate = key.kind() == Type.Kind.DATE;
        if (key.isFloatingPoint() && offset instanceof Number number) {
            return () -> new Floating(sign * number.doubleValue());
        }
        if ((key.isNumeric() && offsetType.isNumeric()) || (isDate && offsetType.isInteger())) {
            BigInteger distance = unscaled(key, offset).multiply(BigInteger.valueOf(sign));
            return () -> new Exact(1, 0, distance);
        }
        if (offset instanceof Interval span && takesInterval(key, span)) {
            BigInteger micros = BigInteger.valueOf(span.days())
                    .multiply(BigInteger.valueOf(MICROS_PER_DAY))
                    .add(BigInteger.valueOf(span.micros()))
                    .multiply(BigInteger.valueOf(sign));
            return () -> new Exact(isDate ? MICROS_PER_DAY : 1, sign * span.months(), micros);
        }
        throw new SluiceException(
                TYPE_MISMATCH, "RANGE cannot measure " + offset + " along an order key of type " + key);
    }

    private static boolean takesInterval(Type key, Interval span) {
        return switch (key.kind()) {
            case DATE, TIMESTAMP, TIMESTAMP_TZ -> true;
            case TIME -> span.months() == 0 && span.days() == 0;
            default -> false;
        };
    }

    private static boolean isNegativeOrEndless(Object offset) {
        if (offset instanceof Interval span) {
            return span.months() < 0 || span.days() < 0 || span.micros() < 0;
        }
        return offset instanceof Number number && (number.doubleValue() < 0 || !Double.isFinite(number.doubleValue()));
    }

    private static BigInteger unscaled(Type key, Object offset) {
        BigDecimal units = new BigDecimal(offset.toString()).movePointRight(key.scale());
        if (units.stripTrailingZeros().scale() > 0 || units.precision() - units.scale() > Type.MAX_PRECISION) {
            throw new SluiceException(
                    TYPE_MISMATCH, "the offset " + offset + " has too many digits for an order key of type " + key);
        }
        return units.toBigInteger();
    }

    /** NaN is at no distance from any number, and an infinity stays as it is. */
    private static final class Floating extends KeyTarget {
        private final double distance;
        private long target;

        Floating(double distance) {
            this.distance = distance;
        }

        @Override
        void aimFrom(FixedVector keys, int position) {
            target = Ordering.key(keys.doubleAt(position) + distance);
        }

        @Override
        int compareKey(FixedVector keys, int position) {
            return Long.compare(Ordering.key(keys.doubleAt(position)), target);
        }
    }

    /** Works in 128 bits, and past those stops at a value that no key reaches. */
    private static final class Exact extends KeyTarget {
        /** What a key is multiplied by, to be in the units of the distance. */
        private final long unit;

        private final int months;
        private final long distanceHigh;
        private final long distanceLow;
        private long high;
        private long low;

        Exact(long unit, int months, BigInteger distance) {
            this.unit = unit;
            this.months = months;
            this.distanceHigh = Int128.high(distance);
            this.distanceLow = distance.longValue();
        }

        @Override
        void aimFrom(FixedVector keys, int position) {
            long key = keys.longAt(position);
            high = highOf(keys, position);
            low = key * unit;
            if (months != 0) {
                long day = Math.floorDiv(key, MICROS_PER_DAY / unit);
                long days = LocalDate.ofEpochDay(day).plusMonths(months).toEpochDay() - day;
                add(Math.multiplyHigh(days, MICROS_PER_DAY), days * MICROS_PER_DAY);
            }
            add(distanceHigh, distanceLow);
        }

        @Override
        int compareKey(FixedVector keys, int position) {
            return Int128.compare(highOf(keys, position), keys.longAt(position) * unit, high, low);
        }

        private long highOf(FixedVector keys, int position) {
            return unit == 1 ? keys.highAt(position) : Math.multiplyHigh(keys.longAt(position), unit);
        }

        private void add(long otherHigh, long otherLow) {
            long sum = high + otherHigh + Int128.carry(low, otherLow);
            boolean overflows = ((high ^ sum) & (otherHigh ^ sum)) < 0;
            high = !overflows ? sum : otherHigh < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            low += otherLow;
        }
    }
}
