package dev.sluice.type;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The type of a column or expression. Every type has null among its values. Immutable. */
public final class Type {
    /** The most digits that a decimal has. */
    public static final int MAX_PRECISION = 38;

    private static final int MAX_NESTING = 100;

    public static final Type BOOLEAN = new Type(Kind.BOOLEAN);
    public static final Type TINYINT = new Type(Kind.TINYINT);
    public static final Type SMALLINT = new Type(Kind.SMALLINT);
    public static final Type INTEGER = new Type(Kind.INTEGER);
    public static final Type BIGINT = new Type(Kind.BIGINT);
    public static final Type REAL = new Type(Kind.REAL);
    public static final Type DOUBLE = new Type(Kind.DOUBLE);
    public static final Type VARCHAR = new Type(Kind.VARCHAR);
    public static final Type BINARY = new Type(Kind.BINARY);
    public static final Type DATE = new Type(Kind.DATE);
    public static final Type TIME = new Type(Kind.TIME);
    public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP);
    public static final Type TIMESTAMP_TZ = new Type(Kind.TIMESTAMP_TZ);
    public static final Type INTERVAL = new Type(Kind.INTERVAL);

    /** A type without its parameters. Each constant names the Java class of its values. Later releases may add more. */
    public enum Kind {
        /** {@link Boolean}. */
        BOOLEAN,
        /** {@link Byte}. */
        TINYINT,
        /** {@link Short}. */
        SMALLINT,
        /** {@link Integer}. */
        INTEGER,
        /** {@link Long}. */
        BIGINT,
        /** {@link Float}. */
        REAL,
        /** {@link Double}. */
        DOUBLE,
        /** {@link java.math.BigDecimal}, held as its unscaled value. */
        DECIMAL,
        /** {@link String}, held as UTF-8. */
        VARCHAR,
        /** {@code byte[]}. */
        BINARY,
        /** {@link java.time.LocalDate}, held as days since 1970. */
        DATE,
        /** {@link java.time.LocalTime}, held as microseconds since midnight. */
        TIME,
        /** {@link java.time.LocalDateTime}, held as microseconds since 1970. */
        TIMESTAMP,
        /** {@link java.time.Instant}, held as microseconds since 1970. */
        TIMESTAMP_TZ,
        /** {@link Interval}. */
        INTERVAL,
        /** {@link java.util.List}. */
        LIST,
        /** {@link java.util.Map} from field name to value, in the order of the fields. */
        STRUCT,
        /** {@link java.util.Map}, held as a list of structs with the fields {@code key} and {@code value}. */
        MAP
    }

    private final Kind kind;
    private final int precision;
    private final int scale;
    private final @Nullable Type element;
    private final @Nullable RowType fields;
    private final int nesting;

    private Type(Kind kind) {
        this(kind, 0, 0, null, null, 0);
    }

    private Type(Kind kind, int precision, int scale, @Nullable Type element, @Nullable RowType fields, int nesting) {
        if (nesting > MAX_NESTING) {
            throw new SluiceException(LIMIT_EXCEEDED, "types nest at most " + MAX_NESTING + " deep");
        }
        this.kind = kind;
        this.precision = precision;
        this.scale = scale;
        this.element = element;
        this.fields = fields;
        this.nesting = nesting;
    }

    /** Exact numbers of {@code precision} digits, {@code scale} of them after the point. */
    public static Type decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new SluiceException(
                    INVALID_ARGUMENT,
                    "DECIMAL(" + precision + "," + scale + ") needs a precision from 1 to " + MAX_PRECISION
                            + " and a scale from 0 to the precision");
        }
        return new Type(Kind.DECIMAL, precision, scale, null, null, 0);
    }

    /** Lists of any length. */
    public static Type list(Type element) {
        return new Type(Kind.LIST, 0, 0, element, null, element.nesting + 1);
    }

    /** Values with named fields. */
    public static Type struct(RowType fields) {
        int deepest =
                fields.types().stream().mapToInt(type -> type.nesting).max().orElse(0);
        return new Type(Kind.STRUCT, 0, 0, null, fields, deepest + 1);
    }

    /** Maps, which are lists of entries with the fields {@code key} and {@code value}. */
    public static Type map(Type key, Type value) {
        Type entry = struct(RowType.of("key", key, "value", value));
        return new Type(Kind.MAP, 0, 0, entry, null, entry.nesting + 1);
    }

    public Kind kind() {
        return kind;
    }

    /** The digits of a decimal; 0 for other types. */
    public int precision() {
        return precision;
    }

    /** The digits after the point of a decimal; 0 for other types. */
    public int scale() {
        return scale;
    }

    /** The type of a list's elements, or the struct of a map's key and value. */
    public Type element() {
        if (element == null) {
            throw new SluiceException(TYPE_MISMATCH, this + " is neither a list nor a map");
        }
        return element;
    }

    /** The fields of a struct. */
    public RowType fields() {
        if (fields == null) {
            throw new SluiceException(TYPE_MISMATCH, this + " is not a struct");
        }
        return fields;
    }

    /** Whether this is TINYINT, SMALLINT, INTEGER or BIGINT. */
    public boolean isInteger() {
        return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
    }

    /** Whether this is REAL or DOUBLE. */
    public boolean isFloatingPoint() {
        return kind == Kind.REAL || kind == Kind.DOUBLE;
    }

    /** Whether this is an integer, a floating-point number or a decimal. */
    public boolean isNumeric() {
        return isInteger() || isFloatingPoint() || kind == Kind.DECIMAL;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Type that
                && kind == that.kind
                && precision == that.precision
                && scale == that.scale
                && Objects.equals(element, that.element)
                && Objects.equals(fields, that.fields);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, precision, scale, element, fields);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case LIST -> "LIST(" + element() + ")";
            case STRUCT -> "STRUCT" + fields();
            case MAP ->
                "MAP(" + element().fields().type(0) + ", " + element().fields().type(1) + ")";
            default -> kind.name();
        };
    }
}
