package dev.sluice.sql.internal.calcite;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.translate.Types;
import dev.sluice.type.Type;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Makes Calcite's types as the engine has them: strings have no length, and types meet where the engine says. */
final class TypeFactory extends SqlTypeFactoryImpl {
    private static final int SECOND_DIGITS = 6;
    private static final int INTERVAL_DIGITS = 9;

    private static final RelDataTypeSystem SYSTEM = new RelDataTypeSystemImpl() {
        @Override
        public int getMaxPrecision(SqlTypeName name) {
            return switch (name) {
                case DECIMAL -> Type.MAX_PRECISION;
                case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> SECOND_DIGITS;
                default -> super.getMaxPrecision(name);
            };
        }

        @Override
        public int getMaxScale(SqlTypeName name) {
            return name == SqlTypeName.DECIMAL ? Type.MAX_PRECISION : super.getMaxScale(name);
        }

        @Override
        public int getDefaultPrecision(SqlTypeName name) {
            return SqlTypeName.INTERVAL_TYPES.contains(name) ? INTERVAL_DIGITS : super.getDefaultPrecision(name);
        }
    };

    TypeFactory() {
        super(SYSTEM);
    }

    @Override
    public Charset getDefaultCharset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name, int precision) {
        return switch (name) {
            case CHAR, VARCHAR -> super.createSqlType(SqlTypeName.VARCHAR, RelDataType.PRECISION_NOT_SPECIFIED);
            case BINARY, VARBINARY -> super.createSqlType(SqlTypeName.VARBINARY, RelDataType.PRECISION_NOT_SPECIFIED);
            default -> super.createSqlType(name, precision);
        };
    }

    /** Null if they do not meet. */
    @Override
    public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
        List<RelDataType> typed = types.stream()
                .filter(type -> !SqlTypeUtil.isNull(type))
                .distinct()
                .toList();
        if (typed.isEmpty() || typed.get(0).isStruct()) {
            return super.leastRestrictive(types, rule);
        }
        if (typed.size() == 1) {
            return createTypeWithNullability(typed.get(0), types.stream().anyMatch(RelDataType::isNullable));
        }
        try {
            return Types.toCalcite(
                    EngineTypes.common(typed.stream().map(Types::toEngine).toList()), this);
        } catch (SluiceException mismatch) {
            return null;
        }
    }
}
