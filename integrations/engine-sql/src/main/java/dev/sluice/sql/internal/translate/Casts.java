package dev.sluice.sql.internal.translate;

import static dev.sluice.sql.internal.algebra.Scalars.call;

import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Translates casts. Calcite adds its own to make operands agree, by types that may not be the engine's: it may take an average
 * for an integer, or a decimal to have 19 digits. So a cast that Calcite believes to lose nothing is made to lose nothing.
 */
final class Casts {
    private final RelDataTypeSystem typeSystem;

    Casts(RelDataTypeSystem typeSystem) {
        this.typeSystem = typeSystem;
    }

    static Scalar to(Scalar value, Type type) {
        return to(value, type, false);
    }

    Scalar translate(RexCall cast, Scalar value) {
        Refusal.when(cast.getOperands().size() > 1, "CAST with FORMAT");
        RelDataType from = cast.getOperands().get(0).getType();
        RelDataType to = cast.getType();
        if (to.getSqlTypeName() == SqlTypeName.ANY || SqlTypeUtil.isNull(to)) {
            return value;
        }
        boolean lenient = cast.getKind() == SqlKind.SAFE_CAST;
        if (!lenient && !Nulls.isBare(value) && !from.equals(to) && SqlTypeUtil.equalSansNullability(from, to)) {
            return value;
        }
        if (SqlTypeUtil.isInterval(to) && SqlTypeUtil.isNumeric(from)) {
            return Temporals.toInterval(value, to.getSqlTypeName());
        }
        Type type = Types.toEngine(to);
        if (SqlTypeUtil.isInterval(from) && type.isInteger()) {
            return to(Temporals.toNumber(value, from.getSqlTypeName()), type, lenient);
        }
        if (!lenient
                && isWidening(from, to)
                && value.type().isNumeric()
                && !value.type().equals(Types.toEngine(from))) {
            type = EngineTypes.common(List.of(value.type(), type));
        }
        return shorten(to(value, type, lenient), from, to);
    }

    private static Scalar to(Scalar value, Type type, boolean lenient) {
        if (value instanceof Scalar.Literal literal && literal.value() == null) {
            return new Scalar.Literal(null, type);
        }
        if (value.type().equals(type)) {
            return value;
        }
        if (type.kind() == Type.Kind.STRUCT
                && value.type().kind() == Type.Kind.STRUCT
                && value.type().fields().size() == type.fields().size()) {
            Scalar struct = Structs.of(
                    type.fields().names(),
                    IntStream.range(0, type.fields().size())
                            .mapToObj(i ->
                                    to(Structs.field(value, i), type.fields().type(i), lenient))
                            .toList());
            return Structs.isWritten(value) ? struct : call("case", call("is_not_null", value), struct);
        }
        return new Scalar.Cast(value, type, lenient);
    }

    private static boolean isWidening(RelDataType from, RelDataType to) {
        return SqlTypeUtil.isExactNumeric(from)
                && SqlTypeUtil.isExactNumeric(to)
                && !from.equals(to)
                && to.getScale() >= from.getScale()
                && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale();
    }

    /** Applies the length or precision that the engine's types lack. */
    private Scalar shorten(Scalar value, RelDataType from, RelDataType to) {
        int precision = to.getPrecision();
        boolean fits = from.getSqlTypeName().getFamily() == to.getSqlTypeName().getFamily()
                && from.getPrecision() >= 0
                && from.getPrecision() <= precision;
        if (precision < 0 || fits || SqlTypeUtil.isNull(from)) {
            return value;
        }
        return switch (value.type().kind()) {
            case VARCHAR, BINARY -> call("substring", value, Literals.integer(1), Literals.integer(precision));
            case TIME, TIMESTAMP, TIMESTAMP_TZ ->
                SqlTypeUtil.isDate(from)
                                || precision
                                        >= Math.min(
                                                Types.SECOND_DIGITS, typeSystem.getMaxPrecision(to.getSqlTypeName()))
                        ? value
                        : Temporals.round(value, precision);
            default -> value;
        };
    }
}
