package dev.sluice.sql.internal.calcite;

import dev.sluice.sql.internal.translate.Types;
import dev.sluice.type.Type;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.jspecify.annotations.Nullable;

/**
 * A parameter, as an operator without operands that all its uses in one query share. Its type is the first that a cast or a
 * call offers. One thread.
 */
final class Parameter extends SqlSpecialOperator implements Convertible {
    private final int number;
    private @Nullable Type type;

    Parameter(int number) {
        super("$" + number, SqlKind.OTHER);
        this.number = number;
    }

    static boolean isUntyped(SqlNode node) {
        return node instanceof SqlCall call
                && call.getOperator() instanceof Parameter parameter
                && parameter.type == null;
    }

    /** Does nothing unless the node is a parameter without a type. */
    static void offer(SqlNode node, Type type) {
        if (isUntyped(node)) {
            ((Parameter) ((SqlCall) node).getOperator()).type = type;
        }
    }

    static void requireTyped(SqlNode node) {
        if (node instanceof SqlCall call && call.getOperator() instanceof Parameter parameter) {
            parameter.type(call);
        }
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return Types.toCalcite(type(call), validator.getTypeFactory());
    }

    @Override
    public RexNode convert(SqlRexContext context, SqlCall call) {
        return context.getRexBuilder()
                .makeDynamicParam(Types.toCalcite(type(call), context.getTypeFactory()), number - 1);
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
        writer.literal(getName());
    }

    private Type type(SqlCall use) {
        if (type == null) {
            throw Errors.invalid(
                    use.getParserPosition(),
                    "the type of parameter " + getName() + " is not known. Cast it, as in " + getName() + "::integer");
        }
        return type;
    }
}
