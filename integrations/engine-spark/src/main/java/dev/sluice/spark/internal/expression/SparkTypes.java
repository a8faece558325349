package dev.sluice.spark.internal.expression;

import dev.sluice.type.Type;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Pairs Spark's types with those of Sluice that hold, compare and group the same values. */
public final class SparkTypes {
    /** A string of any other collation is not equal to {@code StringType}. */
    private static final Map<DataType, Type> SIMPLE = Map.ofEntries(
            Map.entry(DataTypes.BooleanType, Type.BOOLEAN),
            Map.entry(DataTypes.ByteType, Type.TINYINT),
            Map.entry(DataTypes.ShortType, Type.SMALLINT),
            Map.entry(DataTypes.IntegerType, Type.INTEGER),
            Map.entry(DataTypes.LongType, Type.BIGINT),
            Map.entry(DataTypes.FloatType, Type.REAL),
            Map.entry(DataTypes.DoubleType, Type.DOUBLE),
            Map.entry(DataTypes.StringType, Type.VARCHAR),
            Map.entry(DataTypes.BinaryType, Type.BINARY),
            Map.entry(DataTypes.DateType, Type.DATE),
            Map.entry(DataTypes.TimestampType, Type.TIMESTAMP_TZ),
            Map.entry(DataTypes.TimestampNTZType, Type.TIMESTAMP));

    private SparkTypes() {}

    /** Throws {@link Unsupported} if there is no such type. */
    public static Type of(DataType type) {
        if (type instanceof DecimalType decimal && decimal.scale() >= 0) {
            return Type.decimal(decimal.precision(), decimal.scale());
        }
        Type simple = SIMPLE.get(type);
        if (simple == null) {
            throw new Unsupported("the type " + type.sql() + " is not supported");
        }
        return simple;
    }
}
