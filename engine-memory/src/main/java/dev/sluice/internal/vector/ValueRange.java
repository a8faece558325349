package dev.sluice.internal.vector;

import dev.sluice.type.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The least and greatest integers that stand for values of a type, as 128 bits. */
public record ValueRange(long minHigh, long minLow, long maxHigh, long maxLow) {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final List<ValueRange> DECIMALS = ofDecimals();

    /** The range of a {@link Layout#LONG} or {@link Layout#WIDE_DECIMAL} type. */
    public static ValueRange of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> new ValueRange(0, 0, 0, 1);
            case TIME -> new ValueRange(0, 0, 0, MICROS_PER_DAY - 1);
            case DECIMAL -> DECIMALS.get(type.precision());
            default -> {
                long max = Long.MAX_VALUE >>> (Long.SIZE - Byte.SIZE * Layout.widthOf(type));
                yield new ValueRange(-1, ~max, 0, max);
            }
        };
    }

    public boolean contains(long value) {
        return contains(value >> 63, value);
    }

    public boolean contains(long high, long low) {
        return Int128.compare(high, low, minHigh, minLow) >= 0 && Int128.compare(high, low, maxHigh, maxLow) <= 0;
    }

    /** By precision. */
    private static List<ValueRange> ofDecimals() {
        List<ValueRange> ranges = new ArrayList<>();
        for (int precision = 0; precision <= Type.MAX_PRECISION; precision++) {
            BigInteger max = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
            ranges.add(new ValueRange(Int128.high(max.negate()), -max.longValue(), Int128.high(max), max.longValue()));
        }
        return ranges;
    }
}
