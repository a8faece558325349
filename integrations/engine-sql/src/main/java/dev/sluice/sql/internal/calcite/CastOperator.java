package dev.sluice.sql.internal.calcite;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.translate.Types;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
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

    private final TypeName target;
    private final boolean lenient;

    private CastOperator(TypeName target, boolean lenient) {
        super(
                (lenient ? "TRY_CAST AS " : "CAST AS ") + (target.anyDigits() ? "DECIMAL" : target.type()),
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.target = target;
        this.lenient = lenient;
    }

    static SqlNode call(SqlNode value, Type type) {
        return call(value, new TypeName(type), false);
    }

    static SqlNode call(SqlNode value, TypeName target, boolean lenient) {
        Parameter.offer(value, target.type());
        return new CastOperator(target, lenient).createCall(value.getParserPosition(), value);
    }

    /** A string literal as a value of the type beside it. Any other node, or one beside a string, stays as it is. */
    static SqlNode read(SqlNode node, RelDataType beside) {
        return node instanceof SqlCharStringLiteral string
                        && !SqlTypeUtil.isCharacter(beside)
                        && !SqlTypeUtil.isNull(beside)
                ? call(node, Signature.reading(string.getValueAs(String.class), Types.toEngine(beside)))
                : node;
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
        Type type = type(call.operand(0), source);
        if (!SqlTypeUtil.isNull(source)) {
            try {
                PlanBuilder.values(RowType.of("value", Types.toEngine(source)), List.of())
                        .project(Expression.column("value").cast(type));
            } catch (SluiceException error) {
                throw Errors.placed(call.getParserPosition(), error);
            }
        }
        return Types.toCalcite(type, validator.getTypeFactory());
    }

    @Override
    public RexNode convert(SqlRexContext context, SqlCall call) {
        RexBuilder builder = context.getRexBuilder();
        RexNode source = context.convertExpression(call.operand(0));
        Type type = type(call.operand(0), source.getType());
        RexNode value = cast(builder, source, type, lenient);
        // Calcite insists on the type that it validated, nullability included.
        return value.getType().isNullable()
                ? value
                : builder.makeAbstractCast(
                        SqlParserPos.ZERO, Types.toCalcite(type, context.getTypeFactory()), value, false);
    }

    /** A decimal without given digits keeps those of an exact value. */
    private Type type(SqlNode value, RelDataType source) {
        if (!target.anyDigits()) {
            return target.type();
        }
        Type own = value instanceof SqlCharStringLiteral string
                ? Signature.reading(string.getValueAs(String.class), target.type())
                : Types.toEngine(source);
        return own.isInteger() || own.kind() == Type.Kind.DECIMAL
                ? EngineTypes.common(List.of(own, Type.decimal(1, 0)))
                : target.type();
    }

    private static boolean isPlainDate(String text) {
        try {
            return ISO_DATE.matcher(text).matches() && LocalDate.parse(text).getYear() > 1582;
        } catch (DateTimeParseException noSuchDay) {
            return false;
        }
    }
}
