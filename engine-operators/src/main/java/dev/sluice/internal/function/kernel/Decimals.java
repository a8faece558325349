package dev.sluice.internal.function.kernel;

import dev.sluice.internal.evaluate.Constants;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads, writes and rescales the exact numbers in registers. An integer is a decimal whose scale is zero. */
public final class Decimals {
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(Layout.SHORT_DECIMAL_DIGITS + 1)
            .toArray();

    private Decimals() {}

    /** For exponents up to {@link Layout#SHORT_DECIMAL_DIGITS}. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /**
     * The unscaled values with {@code shift} more zeros: the register's own array, or that of {@code room}. Null if a
     * long cannot hold them all.
     */
    public static long @Nullable [] scaledUp(Register values, int shift, Register room, int count) {
        if (values.isWide() || shift > Layout.SHORT_DECIMAL_DIGITS) {
            return null;
        }
        if (shift == 0) {
            return values.longs();
        }
        return LongLoops.multiply(values.longs(), powerOfTen(shift), room.longs(), count) ? room.longs() : null;
    }

    /** Whether the register's type holds each of its 64-bit values that is not null. */
    public static boolean inRange(Register values, int count) {
        Type type = values.type();
        if (type.kind() == Type.Kind.BIGINT || Layout.of(type) == Layout.WIDE_DECIMAL) {
            return true;
        }
        long limit = type.isInteger() ? 1L << (Byte.SIZE * Layout.widthOf(type) - 1) : powerOfTen(type.precision());
        long min = type.isInteger() ? -limit : 1 - limit;
        long[] longs = values.longs();
        for (int i = 0; i < count; i++) {
            if ((longs[i] < min || longs[i] >= limit) && !values.isNull(i)) {
                return false;
            }
        }
        return true;
    }

    public static BigDecimal get(Register values, int row) {
        long high = values.highAt(row);
        long low = values.longs()[row];
        int scale = values.type().scale();
        return Int128.fitsLong(high, low)
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(Int128.toBigInteger(high, low), scale);
    }

    /** Sets a row of the result, rounding half away from zero; throws if the result's type cannot hold the value. */
    public static void store(Invocation call, int row, BigDecimal value) {
        Register result = call.result();
        BigDecimal rounded = value.setScale(result.type().scale(), RoundingMode.HALF_UP);
        if (!Constants.holds(result.type(), rounded)) {
            throw call.overflow(row);
        }
        BigInteger unscaled = rounded.unscaledValue();
        if (result.isWide() || unscaled.bitLength() >= Long.SIZE) {
            result.widen()[row] = Int128.high(unscaled);
        }
        result.longs()[row] = unscaled.longValue();
    }
}
