package dev.sluice.formats.internal.csv;

import dev.sluice.type.Type;

/**
 * What some numbers ask of their type.
 *
 * @param approximate whether one has an exponent, or is NaN or an infinity
 * @param pastLong whether a whole one is too large for a BIGINT
 * @param pastDouble whether a whole one would be changed by a DOUBLE
 */
record NumberShape(
        int integerDigits, int scale, boolean fractional, boolean approximate, boolean pastLong, boolean pastDouble) {
    static final NumberShape NONE = new NumberShape(0, 0, false, false, false, false);
    static final NumberShape NAMED = new NumberShape(0, 0, true, true, false, false);

    NumberShape and(NumberShape other) {
        return new NumberShape(
                Math.max(integerDigits, other.integerDigits),
                Math.max(scale, other.scale),
                fractional || other.fractional,
                approximate || other.approximate,
                pastLong || other.pastLong,
                pastDouble || other.pastDouble);
    }

    /** The plainest type in which no whole number loses a digit. */
    Type type() {
        if (!fractional && !pastLong) {
            return Type.BIGINT;
        }
        if (fractional && !pastDouble) {
            return Type.DOUBLE;
        }
        return approximate || integerDigits + scale > Type.MAX_PRECISION
                ? Type.VARCHAR
                : Type.decimal(Type.MAX_PRECISION, scale);
    }
}
