package dev.sluice.internal.function.time;

import dev.sluice.internal.function.kernel.Micros;
import dev.sluice.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic on intervals, part by part. What does not fit throws {@link ArithmeticException}. */
final class Intervals {
    static final Interval ZERO = new Interval(0, 0, 0);
    static final int DAYS_PER_MONTH = 30;

    private Intervals() {}

    static Interval plus(Interval left, Interval right) {
        return new Interval(
                Math.addExact(left.months(), right.months()),
                Math.addExact(left.days(), right.days()),
                Math.addExact(left.micros(), right.micros()));
    }

    static Interval negated(Interval interval) {
        return new Interval(
                Math.negateExact(interval.months()),
                Math.negateExact(interval.days()),
                Math.negateExact(interval.micros()));
    }

    /** Whole days of 24 hours, and the rest. */
    static Interval ofMicros(long micros) {
        return new Interval(0, (int) (micros / Micros.PER_DAY), micros % Micros.PER_DAY);
    }

    /** Multiplies by a fraction. What is left of a month goes to the days, and what is left of a day to the time. */
    static Interval scaled(Interval interval, BigDecimal numerator, BigDecimal denominator) {
        BigDecimal[] months =
                BigDecimal.valueOf(interval.months()).multiply(numerator).divideAndRemainder(denominator);
        BigDecimal[] days = BigDecimal.valueOf(interval.days())
                .multiply(numerator)
                .add(months[1].multiply(BigDecimal.valueOf(DAYS_PER_MONTH)))
                .divideAndRemainder(denominator);
        BigDecimal micros = BigDecimal.valueOf(interval.micros())
                .multiply(numerator)
                .add(days[1].multiply(BigDecimal.valueOf(Micros.PER_DAY)))
                .divide(denominator, 0, RoundingMode.HALF_EVEN);
        return new Interval(months[0].intValueExact(), days[0].intValueExact(), micros.longValueExact());
    }
}
