package dev.sluice.formats.internal.parquet.metadata;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.formats.internal.parquet.layout.Conversion;
import dev.sluice.formats.internal.parquet.layout.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Values in the form in which bounds are compared with filters: of the engine's Java class for their type, except that text
 * is its UTF-8 bytes, since a truncated bound may end within a character, and floating point is a double without a
 * negative zero.
 */
final class Keys {
    private Keys() {}

    /** The key for one of a filter's values. */
    static Object of(Object value) {
        if (value instanceof String text) {
            return text.getBytes(UTF_8);
        }
        return value instanceof Float || value instanceof Double ? ((Number) value).doubleValue() + 0.0 : value;
    }

    /** The key for a bound as the file has it, or null if that is no ordered value of the column. */
    static @Nullable Object decode(Field.Leaf leaf, ByteBuffer stored) {
        ByteBuffer bound = stored.slice().order(LITTLE_ENDIAN);
        int length = bound.remaining();
        return switch (leaf.physical()) {
            case BOOLEAN -> (length == 1 && (bound.get(0) & ~1) == 0) ? bound.get(0) == 1 : null;
            case INT32 ->
                length == Integer.BYTES
                        ? integer(
                                leaf,
                                leaf.conversion() == Conversion.UNSIGNED
                                        ? Integer.toUnsignedLong(bound.getInt())
                                        : bound.getInt())
                        : null;
            case INT64 -> length == Long.BYTES ? integer(leaf, bound.getLong()) : null;
            case FLOAT -> length == Float.BYTES ? floating(bound.getFloat()) : null;
            case DOUBLE -> length == Double.BYTES ? floating(bound.getDouble()) : null;
            case BYTE_ARRAY -> bytes(leaf, bound);
            case FIXED_LEN_BYTE_ARRAY ->
                length == leaf.length() || leaf.conversion() == Conversion.NONE ? bytes(leaf, bound) : null;
            case INT96 -> null;
        };
    }

    /** Compares two keys of one column. */
    @SuppressWarnings("unchecked")
    static int compare(Object left, Object right) {
        return left instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) right)
                : ((Comparable<Object>) left).compareTo(right);
    }

    private static @Nullable Object floating(double value) {
        return Double.isNaN(value) ? null : of(value);
    }

    private static @Nullable Object integer(Field.Leaf leaf, long value) {
        return switch (leaf.type().kind()) {
            case TINYINT -> value == (byte) value ? Byte.valueOf((byte) value) : null;
            case SMALLINT -> value == (short) value ? Short.valueOf((short) value) : null;
            case INTEGER -> Integer.valueOf((int) value);
            case BIGINT -> Long.valueOf(value);
            case DECIMAL ->
                leaf.conversion() == Conversion.UNSIGNED
                        ? new BigDecimal(Long.toUnsignedString(value))
                        : BigDecimal.valueOf(value, leaf.type().scale());
            case DATE -> LocalDate.ofEpochDay(value);
            default -> temporal(leaf, value);
        };
    }

    private static @Nullable Object temporal(Field.Leaf leaf, long value) {
        if (leaf.conversion() == Conversion.MILLIS
                && (value > Long.MAX_VALUE / 1000 || value < Long.MIN_VALUE / 1000)) {
            return null;
        }
        long micros = switch (leaf.conversion()) {
            case MILLIS -> value * 1000;
            case NANOS -> Math.floorDiv(value, 1000);
            default -> value;
        };
        Instant instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        return switch (leaf.type().kind()) {
            case TIME -> local.toLocalDate().equals(LocalDate.EPOCH) ? local.toLocalTime() : null;
            case TIMESTAMP -> local;
            default -> instant;
        };
    }

    private static @Nullable Object bytes(Field.Leaf leaf, ByteBuffer bound) {
        if (leaf.conversion() == Conversion.UUID) {
            bound.order(ByteOrder.BIG_ENDIAN);
            return of(new UUID(bound.getLong(), bound.getLong()).toString());
        }
        byte[] bytes = new byte[bound.remaining()];
        bound.get(bytes);
        if (leaf.conversion() == Conversion.DECIMAL_BYTES) {
            return bytes.length == 0 || bytes.length > 2 * Long.BYTES
                    ? null
                    : new BigDecimal(new BigInteger(bytes), leaf.type().scale());
        }
        return bytes;
    }
}
