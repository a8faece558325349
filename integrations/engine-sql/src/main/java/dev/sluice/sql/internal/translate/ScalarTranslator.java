package dev.sluice.sql.internal.translate;

import static java.util.Objects.requireNonNull;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Translates the expressions of one step. One thread. */
final class ScalarTranslator {
    private final Scope scope;
    private final RelationTranslator query;
    private final @Nullable Windows windows;

    /** Without {@code windows}, it refuses window functions. */
    ScalarTranslator(Scope scope, RelationTranslator query, @Nullable Windows windows) {
        this.scope = scope;
        this.query = query;
        this.windows = windows;
    }

    Scalar translate(RexNode node) {
        query.enter(1);
        Scalar scalar = dispatch(node);
        query.leave();
        return scalar;
    }

    /** For a place where unknown is as good as false, so that an IS TRUE hides nothing from the optimizer. */
    Scalar condition(RexNode node) {
        List<Scalar> conjuncts = new ArrayList<>();
        for (RexNode conjunct : chain(node, SqlKind.AND)) {
            conjuncts.add(truth(
                    conjunct.isA(SqlKind.IS_TRUE)
                            ? ((RexCall) conjunct).getOperands().get(0)
                            : conjunct));
        }
        return Scalars.and(conjuncts);
    }

    private Scalar dispatch(RexNode node) {
        if (node instanceof RexInputRef reference) {
            return SqlTypeUtil.isNull(node.getType())
                    ? Nulls.BARE
                    : scope.columns().get(reference.getIndex()).reference();
        }
        if (node instanceof RexLiteral literal) {
            return Literals.of(literal);
        }
        if (node instanceof RexDynamicParam parameter) {
            return new Scalar.Parameter(String.valueOf(parameter.getIndex() + 1), Types.toEngine(node.getType()));
        }
        if (node instanceof RexFieldAccess access) {
            int field = access.getField().getIndex();
            if (access.getReferenceExpr() instanceof RexCorrelVariable variable) {
                return SqlTypeUtil.isNull(node.getType())
                        ? Nulls.BARE
                        : scope.resolve(variable, field).reference();
            }
            return Structs.field(translate(access.getReferenceExpr()), field);
        }
        if (node instanceof RexSubQuery subquery) {
            return subquery(subquery);
        }
        if (node instanceof RexOver over) {
            if (windows == null) {
                throw Refusal.of("a window function in a join's condition or in another window function");
            }
            return windows.translate(over);
        }
        if (node instanceof RexCall call) {
            return operation(call);
        }
        throw Refusal.of("an expression of the kind " + node.getKind());
    }

    private Scalar operation(RexCall call) {
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case AND ->
                Scalars.and(chain(call, SqlKind.AND).stream().map(this::truth).toList());
            case OR ->
                Predicates.or(chain(call, SqlKind.OR).stream().map(this::truth).toList());
            case CAST, SAFE_CAST -> query.casts().translate(call, translate(operands.get(0)));
            case SEARCH ->
                Predicates.search(
                        translate(operands.get(0)),
                        requireNonNull(((RexLiteral) operands.get(1)).getValueAs(Sarg.class)),
                        operands.get(1).getType());
            default -> Operators.translate(call, translate(operands));
        };
    }

    private Scalar subquery(RexSubQuery subquery) {
        Rows rows = query.translate(subquery.rel, scope);
        SqlKind kind = subquery.getKind();
        return switch (kind) {
            case EXISTS -> new Scalar.Exists(rows.relation());
            case SCALAR_QUERY ->
                new Scalar.Single(rows.relation(), rows.columns().get(0));
            case IN -> any(subquery, SqlKind.EQUALS, rows);
            case SOME -> any(subquery, ((SqlQuantifyOperator) subquery.op).comparisonKind, rows);
            case ALL ->
                Predicates.not(
                        any(subquery, ((SqlQuantifyOperator) subquery.op).comparisonKind.negateNullSafe(), rows));
            default -> throw Refusal.of(subquery.op.getName() + " of a subquery");
        };
    }

    /** The columns of a subquery that are bare NULLs take the types of what they are compared with, and the reverse. */
    private Scalar any(RexSubQuery subquery, SqlKind comparison, Rows rows) {
        List<Scalar> arguments = translate(subquery.getOperands());
        Refusal.when(
                arguments.size() != rows.columns().size() || (arguments.size() > 1 && comparison != SqlKind.EQUALS),
                "a row compared with ANY or ALL");
        Columns retyped = new Columns(rows.columns(), query);
        List<Symbol> columns = new ArrayList<>();
        for (RelDataTypeField field : subquery.rel.getRowType().getFieldList()) {
            int index = field.getIndex();
            Scalar column = SqlTypeUtil.isNull(field.getType())
                    ? Nulls.BARE
                    : rows.columns().get(index).reference();
            Scalar test = Nulls.call(Predicates.name(comparison), arguments.get(index), column);
            arguments.set(index, test.arguments().get(0));
            columns.add(retyped.of(test.arguments().get(1), ""));
        }
        return new Scalar.Any(arguments, Predicates.name(comparison), retyped.addTo(rows.relation()), columns);
    }

    private List<Scalar> translate(List<RexNode> nodes) {
        List<Scalar> scalars = new ArrayList<>();
        for (RexNode node : nodes) {
            scalars.add(translate(node));
        }
        return scalars;
    }

    private Scalar truth(RexNode node) {
        return Casts.to(translate(node), Type.BOOLEAN);
    }

    /** The operands of a chain of ANDs or of ORs, which may nest deeper than the stack. */
    private List<RexNode> chain(RexNode root, SqlKind connective) {
        List<RexNode> operands = new ArrayList<>();
        Deque<RexNode> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            RexNode node = pending.pop();
            if (node instanceof RexCall call && call.isA(connective)) {
                query.enter(1);
                query.leave();
                for (int i = call.getOperands().size() - 1; i >= 0; i--) {
                    pending.push(call.getOperands().get(i));
                }
            } else {
                operands.add(node);
            }
        }
        return operands;
    }
}
