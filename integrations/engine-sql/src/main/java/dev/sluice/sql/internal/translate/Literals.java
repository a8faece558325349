package dev.sluice.sql.internal.translate;

import static dev.sluice.error.ErrorCode.INVALID_SQL;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimestampWithTimeZoneString;
import org.jspecify.annotations.Nullable;

/** Translates literals. A number keeps its digits even where Calcite's type for it has no room for them. */
final class Literals {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private Literals() {}

    static Scalar.Literal text(String value) {
        return new Scalar.Literal(value, Type.VARCHAR);
    }

    static Scalar.Literal integer(int value) {
        return new Scalar.Literal(value, Type.INTEGER);
    }

    static Scalar.Literal interval(int months, int days, long micros) {
        return new Scalar.Literal(new Interval(months, days, micros), Type.INTERVAL);
    }

    static Scalar.Literal of(RexLiteral literal) {
        return of(literal.getValueAs(Comparable.class), literal.getType());
    }

    /** From a value as a RexLiteral or a Sarg holds it. */
    static Scalar.Literal of(@Nullable Object value, RelDataType declared) {
        if (value == null) {
            return SqlTypeUtil.isNull(declared) || declared.getSqlTypeName() == SqlTypeName.UNKNOWN
                    ? Nulls.BARE
                    : new Scalar.Literal(null, Types.toEngine(declared));
        }
        if (value instanceof Enum<?> flag) {
            return text(flag.name());
        }
        if (value instanceof SqlIntervalQualifier unit) {
            return text(unit.timeFrameName == null ? unit.timeUnitRange.name() : unit.timeFrameName);
        }
        if (value instanceof BigDecimal number && !SqlTypeUtil.isApproximateNumeric(declared)) {
            return SqlTypeUtil.isInterval(declared)
                    ? interval(number, declared.getSqlTypeName())
                    : exact(number, declared);
        }
        Type type = Types.toEngine(declared);
        try {
            return new Scalar.Literal(convert(value, type), type);
        } catch (DateTimeException noSuchDay) {
            throw SluiceException.withData(INVALID_SQL, "a literal is not a valid " + type, value.toString());
        }
    }

    /** The value of a literal in a type that holds all of its own. */
    static @Nullable Object widen(Scalar.Literal literal, Type type) {
        Object value = literal.value();
        if (value == null || literal.type().equals(type)) {
            return value;
        }
        if (value instanceof Number number) {
            return type.kind() == Type.Kind.DECIMAL
                    ? new BigDecimal(number.toString()).setScale(type.scale(), RoundingMode.UNNECESSARY)
                    : convert(number, type);
        }
        if (value instanceof LocalDate date && type.equals(Type.TIMESTAMP)) {
            return date.atStartOfDay();
        }
        throw Refusal.of("a column of VALUES with both " + literal.type() + " and " + type);
    }

    private static Object convert(Object value, Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> value;
            case TINYINT -> ((Number) value).byteValue();
            case SMALLINT -> ((Number) value).shortValue();
            case INTEGER -> ((Number) value).intValue();
            case BIGINT -> ((Number) value).longValue();
            case REAL -> ((Number) value).floatValue();
            case DOUBLE -> ((Number) value).doubleValue();
            case VARCHAR -> ((NlsString) value).getValue();
            case BINARY -> ((ByteString) value).getBytes();
            case DATE -> LocalDate.parse(value.toString());
            case TIME -> LocalTime.parse(value.toString()).truncatedTo(ChronoUnit.MICROS);
            case TIMESTAMP -> timestamp(value);
            case TIMESTAMP_TZ ->
                value instanceof TimestampWithTimeZoneString zoned
                        ? timestamp(zoned.getLocalTimestampString())
                                .atZone(zoned.getTimeZone().toZoneId())
                                .toInstant()
                        : timestamp(value).toInstant(ZoneOffset.UTC);
            default -> throw Refusal.of("a literal of type " + type);
        };
    }

    private static LocalDateTime timestamp(Object value) {
        return LocalDateTime.parse(value.toString().replace(' ', 'T')).truncatedTo(ChronoUnit.MICROS);
    }

    private static Scalar.Literal exact(BigDecimal number, RelDataType declared) {
        int scale = Math.max(0, declared.getScale());
        boolean needsMore = number.stripTrailingZeros().scale() > scale;
        BigDecimal value = needsMore ? number : number.setScale(scale, RoundingMode.UNNECESSARY);
        Type type = SqlTypeUtil.isIntType(declared) ? Types.toEngine(declared) : null;
        if (type != null && !needsMore) {
            for (Type integer : List.of(type, Type.INTEGER, Type.BIGINT)) {
                Number narrowed = (Number) convert(value, integer);
                if (BigDecimal.valueOf(narrowed.longValue()).compareTo(value) == 0) {
                    return new Scalar.Literal(narrowed, integer);
                }
            }
        }
        int precision = Math.max(value.precision(), value.scale());
        Refusal.when(precision > Type.MAX_PRECISION, "a number of more than " + Type.MAX_PRECISION + " digits");
        if (type == null) {
            precision = Math.max(precision, Math.min(declared.getPrecision(), Type.MAX_PRECISION));
        }
        return new Scalar.Literal(value, Type.decimal(precision, value.scale()));
    }

    /** Calcite counts months or milliseconds. Only an interval written with days has days, which a zone can lengthen. */
    static Scalar.Literal interval(BigDecimal count, SqlTypeName type) {
        try {
            if (type.isYearMonth()) {
                return interval(count.intValueExact(), 0, 0);
            }
            long micros =
                    count.movePointRight(3).setScale(0, RoundingMode.HALF_UP).longValueExact();
            long days = type.getStartUnit() == TimeUnit.DAY ? micros / MICROS_PER_DAY : 0;
            return interval(0, Math.toIntExact(days), micros - days * MICROS_PER_DAY);
        } catch (ArithmeticException tooLong) {
            throw new SluiceException(ErrorCode.NUMERIC_OVERFLOW, "an interval literal is out of range", tooLong);
        }
    }
}
