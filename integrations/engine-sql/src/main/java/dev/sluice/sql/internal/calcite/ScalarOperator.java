package dev.sluice.sql.internal.calcite;

import dev.sluice.expression.ScalarFunction;
import dev.sluice.sql.internal.translate.EngineOperator;
import dev.sluice.sql.internal.translate.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.jspecify.annotations.Nullable;

/**
 * One call of a scalar function or operator, which is opaque to Calcite: it can neither fold it nor cast its operands. The
 * copies that Calcite makes of the call share this operator, and so its signature. One thread.
 */
final class ScalarOperator extends SqlFunction implements EngineOperator, Convertible {
    private final Callee callee;
    private @Nullable Signature signature;

    ScalarOperator(Callee callee) {
        super(
                callee.name(),
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                OperandTypes.VARIADIC,
                callee.isBuiltIn() ? SqlFunctionCategory.SYSTEM : SqlFunctionCategory.USER_DEFINED_FUNCTION);
        this.callee = callee;
    }

    static SqlNode call(String function, SqlParserPos position, SqlNode... operands) {
        return call(function, position, List.of(operands));
    }

    static SqlNode call(String function, SqlParserPos position, List<SqlNode> operands) {
        return new SqlBasicCall(new ScalarOperator(Callee.builtIn(function, Callee.Sort.SCALAR)), operands, position);
    }

    @Override
    public String function() {
        return callee.name();
    }

    @Override
    public @Nullable ScalarFunction userFunction() {
        return callee.function();
    }

    @Override
    public boolean isDeterministic() {
        return callee.function() == null
                ? !callee.name().equals("random")
                : callee.function().isDeterministic();
    }

    @Override
    public void validateCall(
            SqlCall call, SqlValidator validator, SqlValidatorScope scope, SqlValidatorScope operandScope) {
        for (SqlNode operand : call.getOperandList()) {
            if (!Parameter.isUntyped(operand)) {
                operand.validateExpr(validator, operandScope);
            }
        }
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        if (signature == null) {
            signature = Signature.resolve(callee, call, i -> validator.deriveType(scope, call.operand(i)));
        } else {
            // Calcite keeps a type for each node, and these may be copies.
            call.getOperandList().stream()
                    .filter(operand -> !Parameter.isUntyped(operand))
                    .forEach(operand -> validator.deriveType(scope, operand));
        }
        return Types.toCalcite(signature.result(), validator.getTypeFactory());
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        return Types.toCalcite(Objects.requireNonNull(signature).result(), binding.getTypeFactory());
    }

    @Override
    public RexNode convert(SqlRexContext context, SqlCall call) {
        if (signature == null) {
            signature = Signature.resolve(
                    callee,
                    call,
                    i -> context.convertExpression(call.operand(i)).getType());
        }
        List<RexNode> operands = new ArrayList<>();
        for (int i = 0; i < call.operandCount(); i++) {
            RexNode operand = context.convertExpression(call.operand(i));
            boolean open = call.operand(i) instanceof SqlCharStringLiteral || SqlTypeUtil.isNull(operand.getType());
            operands.add(
                    open
                            ? CastOperator.cast(
                                    context.getRexBuilder(),
                                    operand,
                                    signature.arguments().get(i),
                                    false)
                            : operand);
        }
        return context.getRexBuilder()
                .makeCall(Types.toCalcite(signature.result(), context.getTypeFactory()), this, operands);
    }
}
