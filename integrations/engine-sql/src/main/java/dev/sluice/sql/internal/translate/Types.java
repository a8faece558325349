package dev.sluice.sql.internal.translate;

import static java.util.Objects.requireNonNull;

import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Pairs the engine's types with Calcite's. */
public final class Types {
    /** The digits that the engine keeps of a second's fraction. */
    static final int SECOND_DIGITS = 6;

    private Types() {}

    public static RelDataType toCalcite(RowType row, RelDataTypeFactory factory) {
        return factory.createStructType(
                row.types().stream().map(type -> toCalcite(type, factory)).toList(), row.names());
    }

    /** The type is nullable, as all the engine's are. */
    public static RelDataType toCalcite(Type type, RelDataTypeFactory factory) {
        RelDataType paired = switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, VARCHAR, DATE ->
                factory.createSqlType(SqlTypeName.valueOf(type.kind().name()));
            case DECIMAL -> factory.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
            case BINARY -> factory.createSqlType(SqlTypeName.VARBINARY);
            case TIME -> factory.createSqlType(SqlTypeName.TIME, SECOND_DIGITS);
            case TIMESTAMP -> factory.createSqlType(SqlTypeName.TIMESTAMP, SECOND_DIGITS);
            case TIMESTAMP_TZ -> factory.createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, SECOND_DIGITS);
            case INTERVAL ->
                factory.createSqlIntervalType(
                        new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO));
            case LIST -> factory.createArrayType(toCalcite(type.element(), factory), -1);
            case STRUCT -> toCalcite(type.fields(), factory);
            case MAP ->
                factory.createMapType(
                        toCalcite(type.element().fields().type(0), factory),
                        toCalcite(type.element().fields().type(1), factory));
        };
        return factory.enforceTypeWithNullability(paired, true);
    }

    /** Lengths and the precision of times are dropped. The type of a bare NULL is VARCHAR. */
    public static Type toEngine(RelDataType type) {
        if (SqlTypeUtil.isInterval(type)) {
            return Type.INTERVAL;
        }
        return switch (type.getSqlTypeName()) {
            case BOOLEAN -> Type.BOOLEAN;
            case TINYINT -> Type.TINYINT;
            case SMALLINT -> Type.SMALLINT;
            case INTEGER -> Type.INTEGER;
            case BIGINT -> Type.BIGINT;
            case REAL -> Type.REAL;
            case FLOAT, DOUBLE -> Type.DOUBLE;
            case DECIMAL -> Type.decimal(type.getPrecision(), type.getScale());
            case CHAR, VARCHAR, NULL, UNKNOWN, SYMBOL -> Type.VARCHAR;
            case BINARY, VARBINARY -> Type.BINARY;
            case DATE -> Type.DATE;
            case TIME -> Type.TIME;
            case TIMESTAMP -> Type.TIMESTAMP;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_TZ -> Type.TIMESTAMP_TZ;
            case ARRAY -> Type.list(toEngine(requireNonNull(type.getComponentType())));
            case MAP ->
                Type.map(toEngine(requireNonNull(type.getKeyType())), toEngine(requireNonNull(type.getValueType())));
            case ROW, STRUCTURED ->
                Type.struct(RowType.of(
                        type.getFieldNames(),
                        type.getFieldList().stream()
                                .map(field -> toEngine(field.getType()))
                                .toList()));
            default -> throw Refusal.of("the type " + type.getSqlTypeName().getSpaceName());
        };
    }
}
