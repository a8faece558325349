package dev.sluice.internal.function.string;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** The casts from numbers and booleans to VARCHAR, which write what PostgreSQL writes. */
public final class TextPrinting {
    /** So many digits survive a trip through each type; PostgreSQL also turns to an exponent there. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int REAL_DIGITS = 6;
    private static final int LEAST_PLAIN_EXPONENT = -4;

    private TextPrinting() {}

    public static Kernel of(Type type) {
        if (type.isInteger()) {
            return TextRow.building(row -> row.append(Long.toString(row.number(0))));
        }
        if (type.kind() == Type.Kind.BOOLEAN) {
            return TextRow.building(row -> row.append(row.number(0) != 0 ? "true" : "false"));
        }
        boolean single = type.kind() == Type.Kind.REAL;
        return call -> TextRow.building(row -> row.append(
                        type.isFloatingPoint()
                                ? shortest(call.argument(0).doubles()[row.index()], single)
                                : Decimals.get(call.argument(0), row.index()).toPlainString()))
                .apply(call);
    }

    /** The fewest digits that read back as the same value, which Java 17's own printing does not always give. */
    private static String shortest(double value, boolean single) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        if (value == 0) {
            return 1 / value < 0 ? "-0" : "0";
        }
        int safeDigits = single ? REAL_DIGITS : DOUBLE_DIGITS;
        BigDecimal exact = new BigDecimal(value);
        int digits = Math.abs(value) < (single ? Float.MIN_NORMAL : Double.MIN_NORMAL) ? 1 : safeDigits;
        BigDecimal rounded;
        do {
            rounded = exact.round(new MathContext(digits++, RoundingMode.HALF_EVEN));
        } while ((single ? Float.parseFloat(rounded.toString()) : Double.parseDouble(rounded.toString())) != value);
        rounded = rounded.stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent >= LEAST_PLAIN_EXPONENT && exponent < safeDigits) {
            return rounded.toPlainString();
        }
        return rounded.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
