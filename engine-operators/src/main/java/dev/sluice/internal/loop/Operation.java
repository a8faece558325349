package dev.sluice.internal.loop;

/**
 * What one instruction of a {@link Program} does, as the Java that does it. Every value is a {@code long}: a boolean is
 * 0 or 1, and a double is its bits. An operation that cannot give the exact answer throws {@link ArithmeticException}.
 */
public enum Operation {
    // These take a number in place of operands.
    CONSTANT("%sL"),
    LITERAL("literal%s"),
    INPUT(""),
    INPUT_IS_VALID(""),

    ADD("Math.addExact(%s, %s)"),
    SUBTRACT("Math.subtractExact(%s, %s)"),
    MULTIPLY("Math.multiplyExact(%s, %s)"),
    DIVIDE("RowMath.divide(%s, %s)"),
    DIVIDE_AND_ROUND("RowMath.divideAndRound(%s, %s)"),
    REMAINDER("%s %% %s"),
    /** A value, which must lie from the second operand to the third. */
    WITHIN("RowMath.within(%s, %s, %s)"),

    ADD_DOUBLES("RowMath.bits(RowMath.real(%s) + RowMath.real(%s))"),
    SUBTRACT_DOUBLES("RowMath.bits(RowMath.real(%s) - RowMath.real(%s))"),
    MULTIPLY_DOUBLES("RowMath.bits(RowMath.real(%s) * RowMath.real(%s))"),
    DIVIDE_DOUBLES("RowMath.bits(RowMath.real(%s) / RowMath.real(%s))"),
    NEGATE_DOUBLE("RowMath.bits(-RowMath.real(%s))"),
    ABSOLUTE_DOUBLE("RowMath.bits(Math.abs(RowMath.real(%s)))"),
    SQUARE_ROOT("RowMath.bits(Math.sqrt(RowMath.real(%s)))"),
    TO_DOUBLE("RowMath.bits((double) %s)"),
    /** A double, which must be finite. */
    FINITE("RowMath.finite(%s)"),
    /** The long that is ordered as a double is. */
    ORDER_KEY("Ordering.key(RowMath.real(%s))"),

    EQUAL("RowMath.equal(%s, %s)"),
    LESS("RowMath.less(%s, %s)"),
    AND("%s & %s"),
    OR("%s | %s"),
    XOR("%s ^ %s"),
    /** The second operand if the first is true, or else the third. */
    SELECT("RowMath.select(%s, %s, %s)"),
    UNSIGNED_MAX("RowMath.unsignedMax(%s, %s)"),

    // These write the row's result, and have no value.
    STORE_LONG("longs[i] = %s"),
    STORE_DOUBLE("doubles[i] = RowMath.real(%s)"),
    STORE_VALIDITY("nulls[i] = %s == 0L");

    private final String template;

    Operation(String template) {
        this.template = template;
    }

    String source(Object... operands) {
        return template.formatted(operands);
    }

    boolean stores() {
        return compareTo(STORE_LONG) >= 0;
    }
}
