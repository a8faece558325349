package dev.sluice.formats.internal.parquet.write;

import dev.sluice.type.Type;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** Values of a type without parts, which one chunk of each row group holds, with their greatest levels. */
record Leaf(Type type, List<String> path, int definition, int repetition) {
    static final int WIDE_DECIMAL_BYTES = 16;
    static final int INTERVAL_BYTES = 12;

    private static final int INT32_DIGITS = 9;
    private static final int INT64_DIGITS = 18;

    PrimitiveTypeName physical() {
        return switch (type.kind()) {
            case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
            case TINYINT, SMALLINT, INTEGER, DATE -> PrimitiveTypeName.INT32;
            case BIGINT, TIME, TIMESTAMP, TIMESTAMP_TZ -> PrimitiveTypeName.INT64;
            case REAL -> PrimitiveTypeName.FLOAT;
            case DOUBLE -> PrimitiveTypeName.DOUBLE;
            case VARCHAR, BINARY -> PrimitiveTypeName.BINARY;
            case INTERVAL -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
            case DECIMAL ->
                type.precision() > INT64_DIGITS
                        ? PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                        : type.precision() > INT32_DIGITS ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32;
            case LIST, MAP, STRUCT -> throw new IllegalStateException(type + " is no leaf");
        };
    }

    /** The same as the footer spells it. */
    org.apache.parquet.format.Type stored() {
        return physical() == PrimitiveTypeName.BINARY
                ? org.apache.parquet.format.Type.BYTE_ARRAY
                : org.apache.parquet.format.Type.valueOf(physical().name());
    }

    int fixedLength() {
        return type.kind() == Type.Kind.INTERVAL ? INTERVAL_BYTES : WIDE_DECIMAL_BYTES;
    }

    /** The format gives intervals no order. */
    boolean isOrdered() {
        return type.kind() != Type.Kind.INTERVAL;
    }

    /** As much of the type as decides how statistics compare values and cut them short. */
    PrimitiveType ordering() {
        Types.PrimitiveBuilder<PrimitiveType> builder = Types.optional(physical());
        if (physical() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
            builder.length(fixedLength());
        }
        if (type.kind() == Type.Kind.DECIMAL) {
            builder.as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
        } else if (type.kind() == Type.Kind.VARCHAR) {
            builder.as(LogicalTypeAnnotation.stringType());
        }
        return builder.named("value");
    }

    /** Says the type both as a logical and, for older readers, as a converted one. */
    void describe(SchemaElement element) {
        element.setType(stored());
        if (physical() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
            element.setType_length(fixedLength());
        }
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        switch (type.kind()) {
            case TINYINT -> annotate(element, ConvertedType.INT_8, LogicalType.INTEGER(new IntType((byte) 8, true)));
            case SMALLINT -> annotate(element, ConvertedType.INT_16, LogicalType.INTEGER(new IntType((byte) 16, true)));
            case VARCHAR -> annotate(element, ConvertedType.UTF8, LogicalType.STRING(new StringType()));
            case DATE -> annotate(element, ConvertedType.DATE, LogicalType.DATE(new DateType()));
            case TIME -> annotate(element, ConvertedType.TIME_MICROS, LogicalType.TIME(new TimeType(false, micros)));
            case TIMESTAMP, TIMESTAMP_TZ ->
                annotate(
                        element,
                        ConvertedType.TIMESTAMP_MICROS,
                        LogicalType.TIMESTAMP(new TimestampType(type.kind() == Type.Kind.TIMESTAMP_TZ, micros)));
            case DECIMAL ->
                annotate(
                        element.setPrecision(type.precision()).setScale(type.scale()),
                        ConvertedType.DECIMAL,
                        LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
            case INTERVAL -> element.setConverted_type(ConvertedType.INTERVAL);
            default -> {}
        }
    }

    static void annotate(SchemaElement element, ConvertedType converted, LogicalType logical) {
        element.setConverted_type(converted).setLogicalType(logical);
    }
}
