package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the states of an {@link ExactSum}, followed for an average by a count, into results. Overflow is judged here. */
final class ExactResults {
    private static final BigInteger DECIMAL_BOUND = BigInteger.TEN.pow(Type.MAX_PRECISION);

    private ExactResults() {}

    static boolean fitsDecimal(BigInteger unscaled) {
        return unscaled.abs().compareTo(DECIMAL_BOUND) < 0;
    }

    static SluiceException overflow(String function, Type type, BigInteger unscaled) {
        return SluiceException.withData(
                NUMERIC_OVERFLOW,
                "the " + function + " does not fit " + type,
                new BigDecimal(unscaled, type.scale()).toPlainString());
    }

    static Vector decimalSum(Type type, List<FlatVector> states) {
        FixedVector sums = (FixedVector) states.get(0);
        FixedVector excess = states.size() > 1 ? (FixedVector) states.get(1) : null;
        for (int i = 0; excess != null && i < sums.size(); i++) {
            if (excess.longAt(i) != 0) {
                throw overflow("sum", type, total(sums, excess, i));
            }
        }
        return sums.retain();
    }

    static Vector bigintSum(Pool pool, Type type, List<FlatVector> states) {
        FixedVector sums = (FixedVector) states.get(0);
        for (int i = 0; sums.isWide() && i < sums.size(); i++) {
            if (!Int128.fitsLong(sums.highAt(i), sums.longAt(i))) {
                throw overflow("sum", type, total(sums, null, i));
            }
        }
        Decoded values = new Decoded().set(sums);
        return FixedVector.ofLongs(pool, type, values.longs(), values.nulls(), sums.size());
    }

    /** A sum that is not null, as the nearest double. */
    static double toDouble(FixedVector sums, int row) {
        return Int128.fitsLong(sums.highAt(row), sums.longAt(row))
                ? (double) sums.longAt(row)
                : total(sums, null, row).doubleValue();
    }

    static Vector decimalAverage(Pool pool, Type type, List<FlatVector> states) {
        FixedVector sums = (FixedVector) states.get(0);
        FixedVector excess = states.size() > 2 ? (FixedVector) states.get(1) : null;
        FixedVector counts = (FixedVector) states.get(states.size() - 1);
        long factor = BigInteger.TEN.pow(type.scale() - sums.type().scale()).longValueExact();
        try (FixedBuilder averages = new FixedBuilder(pool, type)) {
            averages.expect(sums.size());
            for (int i = 0; i < sums.size(); i++) {
                long count = counts.longAt(i);
                long sum = sums.longAt(i);
                if (count == 0 || sums.isNull(i)) {
                    averages.appendNull();
                } else if ((excess == null || excess.longAt(i) == 0)
                        && Int128.fitsLong(sums.highAt(i), sum)
                        && Int128.fitsLong(Math.multiplyHigh(sum, factor), sum * factor)) {
                    averages.appendLong(divideRounding(sum * factor, count));
                } else {
                    BigInteger average = divideRounding(total(sums, excess, i), factor, count);
                    if (!fitsDecimal(average)) {
                        throw overflow("avg", type, average);
                    }
                    averages.appendWide(Int128.high(average), average.longValue());
                }
            }
            return averages.build();
        }
    }

    private static long divideRounding(long dividend, long count) {
        long remainder = Math.abs(dividend % count);
        return dividend / count + (remainder >= count - remainder ? Long.signum(dividend) : 0);
    }

    private static BigInteger divideRounding(BigInteger sum, long factor, long count) {
        return new BigDecimal(sum.multiply(BigInteger.valueOf(factor)))
                .divide(BigDecimal.valueOf(count), 0, RoundingMode.HALF_UP)
                .unscaledValue();
    }

    private static BigInteger total(FixedVector sums, @Nullable FixedVector excess, int row) {
        BigInteger sum = Int128.toBigInteger(sums.highAt(row), sums.longAt(row));
        return excess == null
                ? sum
                : sum.add(BigInteger.valueOf(excess.longAt(row)).shiftLeft(ExactSum.EXCESS_SHIFT));
    }
}
