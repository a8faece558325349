package dev.sluice.internal.vector;

import dev.sluice.type.Type;

/** The few ways in which values are held. Kernels switch on this, not on the type. */
public enum Layout {
    /** A {@link FixedVector} of signed integers up to 8 bytes: also booleans, dates, times and short decimals. */
    LONG,
    /** A {@link FixedVector} of floats or doubles. */
    DOUBLE,
    /** A {@link FixedVector} of decimals past 18 digits: 16 bytes wide, or narrower where all of its values fit. */
    WIDE_DECIMAL,
    /** A 16-byte {@link FixedVector}: months, then days, in the low word; microseconds in the high one. */
    INTERVAL,
    /** A {@link BytesVector}. */
    BYTES,
    /** An {@link ArrayVector}. */
    ARRAY,
    /** A {@link RowVector}. */
    ROW;

    /** The most digits that always fit a {@code long}. */
    public static final int SHORT_DECIMAL_DIGITS = 18;

    public static Layout of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> LONG;
            case DECIMAL -> type.precision() <= SHORT_DECIMAL_DIGITS ? LONG : WIDE_DECIMAL;
            case REAL, DOUBLE -> DOUBLE;
            case INTERVAL -> INTERVAL;
            case VARCHAR, BINARY -> BYTES;
            case LIST, MAP -> ARRAY;
            case STRUCT -> ROW;
        };
    }

    /** The width that a new fixed vector of a type has. A wide decimal's grows to 16 when a value needs it. */
    public static int widthOf(Type type) {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT -> 1;
            case SMALLINT -> 2;
            case INTEGER, DATE, REAL -> 4;
            case INTERVAL -> 16;
            default -> 8;
        };
    }

    public boolean isFixed() {
        return this != BYTES && this != ARRAY && this != ROW;
    }
}
