package dev.sluice.internal.evaluate;

import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Moves a constant to another type that it can be compared with, without changing what the comparison says. */
public final class Constants {
    private Constants() {}

    /** The value of the type that equals a constant; null if there is none. */
    public static @Nullable Object exactly(Object value, Type type) {
        if (type.isFloatingPoint()) {
            double number = ((Number) value).doubleValue();
            if (type.kind() == Type.Kind.DOUBLE) {
                return number;
            }
            return (float) number == number || Double.isNaN(number) ? (Object) (float) number : null;
        }
        if (!type.isNumeric()) {
            return value;
        }
        boolean tooFine = Literals.toDecimal(value).stripTrailingZeros().scale() > type.scale();
        return tooFine ? null : rounded(value, type, RoundingMode.UNNECESSARY);
    }

    /** An integer or decimal, rounded to a type of either kind; null if it is out of the type's range. */
    static @Nullable Object rounded(Object value, Type type, RoundingMode mode) {
        BigDecimal number = Literals.toDecimal(value).setScale(type.scale(), mode);
        if (!holds(type, number)) {
            return null;
        }
        return type.isInteger() ? JavaValues.fromLong(type, number.longValue()) : number;
    }

    /** Whether a number at the scale of an integer or decimal type is in its range. */
    public static boolean holds(Type type, BigDecimal number) {
        return type.isInteger()
                ? number.unscaledValue().bitLength() < Byte.SIZE * Layout.widthOf(type)
                : number.precision() <= type.precision();
    }
}
