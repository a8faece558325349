package dev.sluice.sql.internal.calcite;

import dev.sluice.expression.UserAggregate;
import dev.sluice.sql.internal.translate.EngineOperator;
import dev.sluice.sql.internal.translate.Types;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * One call of an aggregate or window function, which Calcite can neither expand nor replace. It keeps the type that the
 * engine gave the call, since Calcite asks again once the literals among its operands have become columns. One thread.
 */
final class AggregateOperator extends SqlAggFunction implements EngineOperator {
    private static final Set<String> KEEPING_NULLS = Set.of("array_agg", "min_by", "max_by");

    private final Callee callee;
    private @Nullable Type result;

    AggregateOperator(Callee callee) {
        super(
                callee.name(),
                null,
                callee.sort() == Callee.Sort.WINDOW
                        ? SqlKind.valueOf(callee.name().toUpperCase(Locale.ROOT))
                        : SqlKind.OTHER_FUNCTION,
                ReturnTypes.BIGINT,
                null,
                OperandTypes.VARIADIC,
                callee.isBuiltIn() ? SqlFunctionCategory.SYSTEM : SqlFunctionCategory.USER_DEFINED_FUNCTION,
                false,
                callee.sort() == Callee.Sort.WINDOW,
                Optionality.OPTIONAL);
        this.callee = callee;
    }

    /** Whether a row whose first argument is null is as good as no row. */
    boolean skipsNulls() {
        return callee.isBuiltIn() && callee.sort() == Callee.Sort.AGGREGATE && !KEEPING_NULLS.contains(callee.name());
    }

    @Override
    public String function() {
        return callee.name();
    }

    @Override
    public @Nullable UserAggregate<?> userAggregate() {
        return callee.aggregate();
    }

    @Override
    public void validateCall(
            SqlCall call, SqlValidator validator, SqlValidatorScope scope, SqlValidatorScope operandScope) {
        validator.deriveType(scope, call);
        super.validateCall(call, validator, scope, operandScope);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        SqlValidatorScope operandScope = scope.getOperandScope(call);
        if (callee.aggregate() != null) {
            widen(call, callee.aggregate().argumentTypes(), validator, operandScope);
        }
        Signature signature = Signature.resolve(callee, call, i -> validator.deriveType(operandScope, call.operand(i)));
        for (int i = 0; i < call.operandCount(); i++) {
            SqlNode operand = call.operand(i);
            Type type = signature.arguments().get(i);
            if (SqlTypeUtil.isNull(validator.deriveType(operandScope, operand))
                    || (operand instanceof SqlCharStringLiteral && !type.equals(Type.VARCHAR))) {
                call.setOperand(i, CastOperator.call(operand, type));
                validator.deriveType(operandScope, call.operand(i));
            }
        }
        result = signature.result();
        return Types.toCalcite(result, validator.getTypeFactory());
    }

    /** The engine takes only the exact types of a user's aggregate, and SQL lets a narrower one stand for each. */
    private static void widen(SqlCall call, List<Type> wanted, SqlValidator validator, SqlValidatorScope scope) {
        RelDataTypeFactory factory = validator.getTypeFactory();
        for (int i = 0; i < Math.min(wanted.size(), call.operandCount()); i++) {
            Parameter.offer(call.operand(i), wanted.get(i));
            RelDataType own = validator.deriveType(scope, call.operand(i));
            RelDataType common = factory.leastRestrictive(List.of(own, Types.toCalcite(wanted.get(i), factory)));
            if (common != null
                    && Types.toEngine(common).equals(wanted.get(i))
                    && !Types.toEngine(own).equals(wanted.get(i))) {
                call.setOperand(i, CastOperator.call(call.operand(i), wanted.get(i)));
            }
        }
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        if (result == null && binding instanceof SqlCallBinding call) {
            return deriveType(call.getValidator(), call.getScope(), call.getCall());
        }
        return Types.toCalcite(Objects.requireNonNull(result), binding.getTypeFactory());
    }
}
