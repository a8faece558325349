package dev.sluice.sql.internal.calcite;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.sql.internal.translate.Types;
import dev.sluice.type.Type;
import java.time.LocalDate;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.util.DateString;

/** A cast that the engine alone judges and computes. Its name holds its type, since Calcite compares operators by name. */
final class CastOperator extends SqlFunction implements Convertible {
    private static final Pattern ISO_DATE = Pattern.compile("(?!0000)\\d{4}-\\d\\d-\\d\\d");

    private final Type type;
    private final boolean lenient;

    private CastOperator(Type type, boolean lenient) {
        super(
                (lenient ? "TRY_CAST AS " : "CAST AS ") + type,
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.type = type;
        this.lenient = lenient;
    }

    static SqlNode call(SqlNode value, Type type, boolean lenient) {
        Parameter.offer(value, type);
        return new CastOperator(type, lenient).createCall(value.getParserPosition(), value);
    }

    /** A null and a plain date become literals, which the optimizer can weigh. */
    static RexNode cast(RexBuilder builder, RexNode value, Type type, boolean lenient) {
        RelDataType target = Types.toCalcite(type, builder.getTypeFactory());
        if (RexLiteral.isNullLiteral(value)) {
            return builder.makeNullLiteral(target);
        }
        if (!SqlTypeUtil.isNull(value.getType())
                && Types.toEngine(value.getType()).equals(type)) {
            return value;
        }
        if (type.equals(Type.DATE) && value instanceof RexLiteral literal && SqlTypeUtil.isCharacter(value.getType())) {
            String text = Objects.requireNonNull(literal.getValueAs(String.class));
            if (isPlainDate(text)) {
                return builder.makeDateLiteral(new DateString(text));
            }
        }
        return builder.makeAbstractCast(SqlParserPos.ZERO, target, value, lenient);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        RelDataType source = validator.deriveType(scope, call.operand(0));
        if (!SqlTypeUtil.isNull(source)) {
            Scalar value = new Symbols().next("value", Types.toEngine(source)).reference();
            try {
                Scalars.call("is_null", Scalars.cast(value, type));
            } catch (SluiceException error) {
                throw Errors.placed(call.getParserPosition(), error);
            }
        }
        return Types.toCalcite(type, validator.getTypeFactory());
    }

    @Override
    public RexNode convert(SqlRexContext context, SqlCall call) {
        RexBuilder builder = context.getRexBuilder();
        RexNode value = cast(builder, context.convertExpression(call.operand(0)), type, lenient);
        // Calcite insists on the type that it validated, nullability included.
        return value.getType().isNullable()
                ? value
                : builder.makeAbstractCast(
                        SqlParserPos.ZERO, Types.toCalcite(type, context.getTypeFactory()), value, false);
    }

    private static boolean isPlainDate(String text) {
        try {
            return ISO_DATE.matcher(text).matches() && LocalDate.parse(text).getYear() > 1582;
        } catch (java.time.format.DateTimeParseException noSuchDay) {
            return false;
        }
    }
}
