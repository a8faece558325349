package dev.sluice.sql.internal.calcite;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlVisitor;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;

/** Wraps the full name of an enclosing query's column, so that Calcite takes it for a constant and does not ask that it be grouped. */
final class OuterColumn extends SqlSpecialOperator implements Convertible {
    static final OuterColumn INSTANCE = new OuterColumn();

    private OuterColumn() {
        super("outer column", SqlKind.OTHER);
    }

    @Override
    public <R> void acceptCall(
            SqlVisitor<R> visitor, SqlCall call, boolean onlyExpressions, SqlBasicVisitor.ArgHandler<R> handler) {}

    @Override
    public void validateCall(
            SqlCall call, SqlValidator validator, SqlValidatorScope scope, SqlValidatorScope operandScope) {}

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return validator.deriveType(scope, call.operand(0));
    }

    @Override
    public RexNode convert(SqlRexContext context, SqlCall call) {
        return context.convertExpression(call.operand(0));
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
        call.<SqlNode>operand(0).unparse(writer, leftPrecedence, rightPrecedence);
    }
}
