package dev.sluice.internal.expression;

import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types of Java values, and the one form in which an expression holds each. */
public final class Literals {
    private static final Map<Class<?>, Type> TYPES = Map.ofEntries(
            Map.entry(Boolean.class, Type.BOOLEAN),
            Map.entry(Byte.class, Type.TINYINT),
            Map.entry(Short.class, Type.SMALLINT),
            Map.entry(Integer.class, Type.INTEGER),
            Map.entry(Long.class, Type.BIGINT),
            Map.entry(Float.class, Type.REAL),
            Map.entry(Double.class, Type.DOUBLE),
            Map.entry(String.class, Type.VARCHAR),
            Map.entry(byte[].class, Type.BINARY),
            Map.entry(LocalDate.class, Type.DATE),
            Map.entry(LocalTime.class, Type.TIME),
            Map.entry(LocalDateTime.class, Type.TIMESTAMP),
            Map.entry(Instant.class, Type.TIMESTAMP_TZ),
            Map.entry(Interval.class, Type.INTERVAL));

    private Literals() {}

    /** The type that a value's class stands for; a decimal has as many digits as it is written with. */
    public static Type typeOf(Object value) {
        if (value instanceof BigDecimal || value instanceof BigInteger) {
            BigDecimal number = toDecimal(value);
            long scale = Math.max(number.scale(), 0);
            long precision = Math.max((long) number.precision() - number.scale(), 0) + scale;
            if (precision > Type.MAX_PRECISION) {
                throw SluiceException.withData(
                        NUMERIC_OVERFLOW, "a decimal has at most " + Type.MAX_PRECISION + " digits", value.toString());
            }
            return Type.decimal((int) Math.max(precision, 1), (int) scale);
        }
        Type type = TYPES.get(value.getClass());
        if (type == null) {
            throw new SluiceException(
                    TYPE_MISMATCH,
                    "the type of a literal cannot be told from a "
                            + value.getClass().getName() + ". Name it: lit(value, type).");
        }
        return type;
    }

    /** The value in the class that the type names, sharing nothing mutable; throws if the type cannot hold it. */
    public static @Nullable Object normalize(@Nullable Object value, Type type) {
        if (value == null) {
            return null;
        }
        Layout layout = Layout.of(type);
        if (layout == Layout.LONG) {
            return JavaValues.fromLong(type, JavaValues.toLong(type, value));
        }
        if (layout == Layout.WIDE_DECIMAL) {
            return new BigDecimal(JavaValues.unscaled(type, value), type.scale());
        }
        if (type.equals(TYPES.get(value.getClass()))) {
            return value instanceof byte[] bytes ? bytes.clone() : value;
        }
        if (type.equals(Type.DOUBLE) && value instanceof Number number) {
            return number.doubleValue();
        }
        try (Pool pool = Pool.standalone("literal");
                Vector vector = Vectors.constant(pool, type, value, 1)) {
            return JavaValues.get(vector, 0);
        }
    }

    /** An integer or a decimal, as a decimal. */
    public static BigDecimal toDecimal(Object exact) {
        if (exact instanceof BigDecimal decimal) {
            return decimal;
        }
        return exact instanceof BigInteger integer
                ? new BigDecimal(integer)
                : BigDecimal.valueOf(((Number) exact).longValue());
    }
}
