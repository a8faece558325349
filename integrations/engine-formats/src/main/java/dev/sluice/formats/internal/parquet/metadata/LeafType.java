package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Conversion;
import dev.sluice.type.Type;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The engine's type for a stored one. A column whose annotation is unknown, or does not apply to its physical type, is read
 * as that physical type.
 */
record LeafType(Type type, Conversion conversion, Order order) {
    /** The order in which a writer takes a column's bounds. */
    enum Order {
        /** That of the physical number or boolean, which even the oldest writers use. */
        SIGNED,
        /** That of unsigned numbers, decimals or bytes, which a file has only if it says so. */
        DECLARED,
        /** None that is known to be the engine's. */
        UNDEFINED
    }

    private static final int LONG_DIGITS = 18;

    static LeafType of(SchemaElement element) {
        if (element.type == FIXED_LEN_BYTE_ARRAY && element.type_length <= 0) {
            throw new SluiceException(
                    MALFORMED_FILE, "column \"" + element.name + "\" has a fixed length of " + element.type_length);
        }
        LeafType physical = physical(element);
        if (!element.isSetLogicalType() && !element.isSetConverted_type()) {
            return physical;
        }
        LeafType annotated =
                element.isSetLogicalType() && element.logicalType.isSet() ? logical(element) : converted(element);
        return annotated != null ? annotated : new LeafType(physical.type, physical.conversion, Order.UNDEFINED);
    }

    private static LeafType physical(SchemaElement element) {
        return switch (element.type) {
            case BOOLEAN -> signed(Type.BOOLEAN);
            case INT32 -> signed(Type.INTEGER);
            case INT64 -> signed(Type.BIGINT);
            case FLOAT -> signed(Type.REAL);
            case DOUBLE -> signed(Type.DOUBLE);
            case INT96 -> new LeafType(Type.TIMESTAMP, Conversion.INT96, Order.UNDEFINED);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> declared(Type.BINARY, Conversion.NONE);
        };
    }

    private static @Nullable LeafType logical(SchemaElement element) {
        LogicalType logical = element.logicalType;
        return switch (logical.getSetField()) {
            case STRING, ENUM, JSON -> text(element);
            case INTEGER -> integer(element, logical.getINTEGER().bitWidth, logical.getINTEGER().isSigned);
            case DECIMAL -> decimal(element, logical.getDECIMAL().precision, logical.getDECIMAL().scale);
            case DATE -> date(element);
            case TIME -> time(element, unit(logical.getTIME().unit));
            case TIMESTAMP ->
                timestamp(element, unit(logical.getTIMESTAMP().unit), logical.getTIMESTAMP().isAdjustedToUTC);
            case UUID -> fixed(element, 16, declared(Type.VARCHAR, Conversion.UUID));
            case FLOAT16 -> fixed(element, 2, new LeafType(Type.REAL, Conversion.FLOAT16, Order.UNDEFINED));
            // An interval has no logical type, and is written with UNKNOWN beside its converted one.
            default -> converted(element);
        };
    }

    private static @Nullable LeafType converted(SchemaElement element) {
        if (!element.isSetConverted_type()) {
            return null;
        }
        return switch (element.converted_type) {
            case UTF8, ENUM, JSON -> text(element);
            case INT_8 -> integer(element, 8, true);
            case INT_16 -> integer(element, 16, true);
            case INT_32 -> integer(element, 32, true);
            case INT_64 -> integer(element, 64, true);
            case UINT_8 -> integer(element, 8, false);
            case UINT_16 -> integer(element, 16, false);
            case UINT_32 -> integer(element, 32, false);
            case UINT_64 -> integer(element, 64, false);
            case DECIMAL -> decimal(element, element.precision, element.scale);
            case DATE -> date(element);
            case TIME_MILLIS -> time(element, Conversion.MILLIS);
            case TIME_MICROS -> time(element, Conversion.NONE);
            // Writers without logical types put these on local times and instants alike, so no zone is assumed.
            case TIMESTAMP_MILLIS -> timestamp(element, Conversion.MILLIS, false);
            case TIMESTAMP_MICROS -> timestamp(element, Conversion.NONE, false);
            case INTERVAL -> fixed(element, 12, new LeafType(Type.INTERVAL, Conversion.INTERVAL, Order.UNDEFINED));
            default -> null;
        };
    }

    private static @Nullable LeafType text(SchemaElement element) {
        return isBytes(element) ? declared(Type.VARCHAR, Conversion.NONE) : null;
    }

    private static @Nullable LeafType integer(SchemaElement element, int bits, boolean signed) {
        if (element.type == INT64) {
            return signed ? signed(Type.BIGINT) : declared(Type.decimal(20, 0), Conversion.UNSIGNED);
        }
        if (element.type != INT32) {
            return null;
        }
        return switch (bits) {
            case 8 -> signed ? signed(Type.TINYINT) : declared(Type.SMALLINT, Conversion.NONE);
            case 16 -> signed ? signed(Type.SMALLINT) : declared(Type.INTEGER, Conversion.NONE);
            default -> signed ? signed(Type.INTEGER) : declared(Type.BIGINT, Conversion.UNSIGNED);
        };
    }

    private static @Nullable LeafType decimal(SchemaElement element, int precision, int scale) {
        boolean inInteger = element.type == INT32 || element.type == INT64;
        if (!inInteger && (!isBytes(element) || precision > Type.MAX_PRECISION)) {
            return null;
        }
        if (precision < 1 || scale < 0 || scale > precision || (inInteger && precision > LONG_DIGITS)) {
            throw new SluiceException(
                    MALFORMED_FILE,
                    "column \"" + element.name + "\" is DECIMAL(" + precision + "," + scale
                            + "), which is not valid for " + element.type);
        }
        Type type = Type.decimal(precision, scale);
        return inInteger ? signed(type) : declared(type, Conversion.DECIMAL_BYTES);
    }

    private static @Nullable LeafType date(SchemaElement element) {
        return element.type == INT32 ? signed(Type.DATE) : null;
    }

    private static @Nullable LeafType time(SchemaElement element, @Nullable Conversion unit) {
        return unit != null && element.type == (unit == Conversion.MILLIS ? INT32 : INT64)
                ? new LeafType(Type.TIME, unit, Order.SIGNED)
                : null;
    }

    private static @Nullable LeafType timestamp(SchemaElement element, @Nullable Conversion unit, boolean instant) {
        return unit != null && element.type == INT64
                ? new LeafType(instant ? Type.TIMESTAMP_TZ : Type.TIMESTAMP, unit, Order.SIGNED)
                : null;
    }

    private static @Nullable Conversion unit(TimeUnit unit) {
        if (!unit.isSet()) {
            return null;
        }
        return switch (unit.getSetField()) {
            case MILLIS -> Conversion.MILLIS;
            case MICROS -> Conversion.NONE;
            case NANOS -> Conversion.NANOS;
        };
    }

    private static @Nullable LeafType fixed(SchemaElement element, int length, LeafType type) {
        return element.type == FIXED_LEN_BYTE_ARRAY && element.type_length == length ? type : null;
    }

    private static boolean isBytes(SchemaElement element) {
        return element.type == BYTE_ARRAY || element.type == FIXED_LEN_BYTE_ARRAY;
    }

    private static LeafType signed(Type type) {
        return new LeafType(type, Conversion.NONE, Order.SIGNED);
    }

    private static LeafType declared(Type type, Conversion conversion) {
        return new LeafType(type, conversion, Order.DECLARED);
    }
}
