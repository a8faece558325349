package dev.sluice.spark.internal.expression;

import dev.sluice.type.Type;
import java.time.LocalDate;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Single values, from the form in which Spark's expressions hold them. */
public final class SparkValues {
    private SparkValues() {}

    /** The value in the class that {@link Type.Kind} lists. */
    public static @Nullable Object toSluice(@Nullable Object value, Type type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case DECIMAL -> ((Decimal) value).toJavaBigDecimal();
            case VARCHAR -> text((UTF8String) value);
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIMESTAMP -> DateTimeUtils.microsToLocalDateTime((Long) value);
            case TIMESTAMP_TZ -> DateTimeUtils.microsToInstant((Long) value);
            default -> value;
        };
    }

    private static String text(UTF8String value) {
        if (!value.isValid()) {
            throw new Unsupported("a string is not valid UTF-8");
        }
        return value.toString();
    }
}
