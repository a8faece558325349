package dev.sluice.internal.vector;

import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Converts between vectors and the Java classes that {@link Type.Kind} names, for literals, tests and messages. On the
 * way in, any number is taken that the type holds exactly, and times are cut to microseconds.
 */
public final class JavaValues {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long NANOS_PER_MICRO = 1_000;

    private JavaValues() {}

    public static @Nullable Object get(Vector vector, int row) {
        FlatVector base = vector.base();
        int position = vector.position(row);
        if (base.isNull(position)) {
            return null;
        }
        if (base instanceof FixedVector fixed) {
            return getFixed(fixed, position);
        }
        if (base instanceof BytesVector strings) {
            byte[] bytes = Bytes.toArray(strings.addressAt(position), strings.lengthAt(position));
            return base.type().kind() == Type.Kind.VARCHAR ? new String(bytes, UTF_8) : bytes;
        }
        return base instanceof ArrayVector lists ? getArray(lists, position) : getRow((RowVector) base, position);
    }

    /** The Java value of a {@link Layout#LONG} type, or of a wide decimal that fits. */
    public static Object fromLong(Type type, long value) {
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case TINYINT -> (byte) value;
            case SMALLINT -> (short) value;
            case INTEGER -> (int) value;
            case DECIMAL -> BigDecimal.valueOf(value, type.scale());
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> LocalTime.MIDNIGHT.plusNanos(value * NANOS_PER_MICRO);
            case TIMESTAMP -> LocalDateTime.ofInstant(instant(value), UTC);
            case TIMESTAMP_TZ -> instant(value);
            default -> value;
        };
    }

    /** How a value of a {@link Layout#LONG} type is held. */
    public static long toLong(Type type, Object value) {
        try {
            return switch (type.kind()) {
                case BOOLEAN -> as(Boolean.class, type, value) ? 1 : 0;
                case TINYINT -> exact(type, value).byteValueExact();
                case SMALLINT -> exact(type, value).shortValueExact();
                case INTEGER -> exact(type, value).intValueExact();
                case DECIMAL -> unscaled(type, value).longValueExact();
                case DATE -> Math.toIntExact(as(LocalDate.class, type, value).toEpochDay());
                case TIME -> as(LocalTime.class, type, value).toNanoOfDay() / NANOS_PER_MICRO;
                case TIMESTAMP -> micros(as(LocalDateTime.class, type, value).toInstant(UTC));
                case TIMESTAMP_TZ -> micros(as(Instant.class, type, value));
                default -> exact(type, value).longValueExact();
            };
        } catch (ArithmeticException e) {
            throw doesNotFit(type, value);
        }
    }

    /** The unscaled value of a decimal. */
    public static BigInteger unscaled(Type type, Object value) {
        BigDecimal number = exact(type, value).stripTrailingZeros();
        boolean tooLarge = number.precision() - (long) number.scale() > type.precision() - type.scale();
        if (number.scale() > type.scale() || (tooLarge && number.signum() != 0)) {
            throw doesNotFit(type, value);
        }
        return number.setScale(type.scale()).unscaledValue();
    }

    public static void append(VectorBuilder builder, @Nullable Object value) {
        Type type = builder.type();
        if (value == null) {
            builder.appendNull();
        } else if (builder instanceof FixedBuilder fixed) {
            appendFixed(fixed, value);
        } else if (builder instanceof BytesBuilder strings) {
            byte[] bytes = toBytes(type, value);
            strings.appendBytes(bytes, 0, bytes.length);
        } else if (builder instanceof ArrayBuilder lists) {
            appendArray(lists, value);
        } else {
            appendRow((RowBuilder) builder, value);
        }
    }

    /** How a value of a {@link Layout#BYTES} type is held. */
    public static byte[] toBytes(Type type, Object value) {
        return type.kind() == Type.Kind.VARCHAR
                ? as(String.class, type, value).getBytes(UTF_8)
                : as(byte[].class, type, value);
    }

    private static Object getFixed(FixedVector vector, int position) {
        Type type = vector.type();
        long low = vector.longAt(position);
        return switch (type.kind()) {
            case REAL -> (float) vector.doubleAt(position);
            case DOUBLE -> vector.doubleAt(position);
            case DECIMAL -> new BigDecimal(Int128.toBigInteger(vector.highAt(position), low), type.scale());
            case INTERVAL -> new Interval((int) low, (int) (low >> 32), vector.highAt(position));
            default -> fromLong(type, low);
        };
    }

    private static Object getArray(ArrayVector vector, int position) {
        int start = vector.startAt(position);
        int end = vector.startAt(position + 1);
        if (vector.type().kind() == Type.Kind.MAP) {
            List<FlatVector> entry = ((RowVector) vector.elements()).fields();
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int at = start; at < end; at++) {
                map.put(get(entry.get(0), at), get(entry.get(1), at));
            }
            return Collections.unmodifiableMap(map);
        }
        List<@Nullable Object> list = new ArrayList<>();
        for (int at = start; at < end; at++) {
            list.add(get(vector.elements(), at));
        }
        return Collections.unmodifiableList(list);
    }

    private static Object getRow(RowVector vector, int position) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < vector.fields().size(); i++) {
            fields.put(vector.type().fields().name(i), get(vector.fields().get(i), position));
        }
        return Collections.unmodifiableMap(fields);
    }

    private static void appendFixed(FixedBuilder builder, Object value) {
        Type type = builder.type();
        switch (Layout.of(type)) {
            case DOUBLE -> builder.appendDouble(nearest(type, as(Number.class, type, value)));
            case WIDE_DECIMAL -> {
                BigInteger unscaled = unscaled(type, value);
                builder.appendWide(Int128.high(unscaled), unscaled.longValue());
            }
            case INTERVAL -> {
                Interval span = as(Interval.class, type, value);
                builder.appendWide(span.micros(), ((long) span.days() << 32) | Integer.toUnsignedLong(span.months()));
            }
            default -> builder.appendLong(toLong(type, value));
        }
    }

    private static void appendArray(ArrayBuilder builder, Object value) {
        if (builder.type().kind() == Type.Kind.MAP) {
            RowBuilder entries = (RowBuilder) builder.elements();
            Map<?, ?> map = as(Map.class, builder.type(), value);
            map.forEach((key, mapped) -> {
                if (key == null) {
                    throw new SluiceException(TYPE_MISMATCH, "the keys of a " + builder.type() + " cannot be null");
                }
                append(entries.field(0), key);
                append(entries.field(1), mapped);
                entries.endRow();
            });
        } else {
            List<?> list = as(List.class, builder.type(), value);
            list.forEach(element -> append(builder.elements(), element));
        }
        builder.endList();
    }

    private static void appendRow(RowBuilder builder, Object value) {
        Map<?, ?> fields = as(Map.class, builder.type(), value);
        fields.keySet().forEach(name -> builder.type().fields().indexOf(String.valueOf(name)));
        List<String> names = builder.type().fields().names();
        for (int i = 0; i < names.size(); i++) {
            append(builder.field(i), fields.get(names.get(i)));
        }
        builder.endRow();
    }

    /** A finite number may be rounded, but not to infinity. */
    private static double nearest(Type type, Number value) {
        double nearest = type.kind() == Type.Kind.REAL ? value.floatValue() : value.doubleValue();
        boolean givenInfinite =
                (value instanceof Double || value instanceof Float) && Double.isInfinite(value.doubleValue());
        if (Double.isInfinite(nearest) && !givenInfinite) {
            throw doesNotFit(type, value);
        }
        return nearest;
    }

    private static BigDecimal exact(Type type, Object value) {
        if (value instanceof Long || value instanceof Integer) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        try {
            return value instanceof BigDecimal decimal
                    ? decimal
                    : new BigDecimal(as(Number.class, type, value).toString());
        } catch (NumberFormatException notFinite) {
            throw doesNotFit(type, value);
        }
    }

    private static Instant instant(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO);
    }

    private static long micros(Instant instant) {
        BigInteger seconds = BigInteger.valueOf(instant.getEpochSecond());
        return seconds.multiply(BigInteger.valueOf(MICROS_PER_SECOND))
                .add(BigInteger.valueOf(instant.getNano() / NANOS_PER_MICRO))
                .longValueExact();
    }

    private static <T> T as(Class<T> expected, Type type, Object value) {
        if (!expected.isInstance(value)) {
            throw new SluiceException(
                    TYPE_MISMATCH,
                    type + " takes a " + expected.getTypeName() + ", not a "
                            + value.getClass().getTypeName());
        }
        return expected.cast(value);
    }

    private static SluiceException doesNotFit(Type type, Object value) {
        return SluiceException.withData(NUMERIC_OVERFLOW, type + " cannot hold the value", value.toString());
    }
}
