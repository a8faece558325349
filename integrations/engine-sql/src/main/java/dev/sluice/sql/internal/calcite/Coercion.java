package dev.sluice.sql.internal.calcite;

import dev.sluice.sql.internal.translate.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/**
 * Casts a string literal in a set operation, or before a subquery, to the type that it meets. Calcite's other casts would
 * follow its own rules, and the engine converts by itself wherever that is safe. One query, one thread.
 */
final class Coercion extends TypeCoercionImpl {
    Coercion(RelDataTypeFactory factory, SqlValidator validator) {
        super(factory, validator);
    }

    @Override
    public boolean inOperationCoercion(SqlCallBinding binding) {
        RelDataType members = binding.getOperandType(1);
        SqlNode value = binding.operand(0);
        RelDataType member = members.isStruct() ? members.getFieldList().get(0).getType() : members;
        RelDataType own = binding.getOperandType(0);
        if (!(value instanceof SqlLiteral)
                && !own.isStruct()
                && factory.leastRestrictive(List.of(own, member)) == null) {
            throw Errors.invalid(
                    binding.getCall().getParserPosition(),
                    Types.toEngine(own) + " does not compare with the subquery's " + Types.toEngine(member));
        }
        SqlNode read = CastOperator.read(value, member);
        binding.getCall().setOperand(0, read);
        return read instanceof SqlCall && value instanceof SqlLiteral;
    }

    @Override
    public boolean quantifyOperationCoercion(SqlCallBinding binding) {
        return inOperationCoercion(binding);
    }

    @Override
    public boolean binaryComparisonCoercion(SqlCallBinding binding) {
        return false;
    }

    @Override
    public @Nullable RelDataType getWiderTypeFor(List<RelDataType> types, boolean stringPromotion) {
        List<RelDataType> others =
                types.stream().filter(type -> !SqlTypeUtil.isCharacter(type)).toList();
        return others.isEmpty() ? null : factory.leastRestrictive(others);
    }

    @Override
    public boolean rowTypeCoercion(@Nullable SqlValidatorScope scope, SqlNode query, int column, RelDataType target) {
        if (!(query instanceof SqlSelect select) || scope == null) {
            return false;
        }
        SqlNode item = select.getSelectList().get(column);
        SqlNode read = CastOperator.read(SqlUtil.stripAs(item), target);
        if (!(item instanceof SqlCall alias
                && SqlUtil.stripAs(item) instanceof SqlLiteral
                && read instanceof SqlCall)) {
            return false;
        }
        alias.setOperand(0, read);
        RelDataType type = validator.deriveType(scope, read);
        updateInferredType(alias, type);
        updateInferredColumnType(scope, query, column, type);
        return true;
    }
}
