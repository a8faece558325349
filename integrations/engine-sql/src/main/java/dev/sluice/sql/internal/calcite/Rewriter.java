package dev.sluice.sql.internal.calcite;

import dev.sluice.error.ErrorCode;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * Copies a parsed query, with a call of the engine's for each of its expressions. Only the clauses of a query and its
 * subqueries stay Calcite's; an operator that is neither is refused by name. One thread.
 */
final class Rewriter extends SqlShuttle {
    private static final int MAX_DEPTH = 256;
    private static final int MAX_CALLS = 200_000;
    private static final Set<SqlKind> CLAUSES = EnumSet.of(
            SqlKind.AS,
            SqlKind.WITH,
            SqlKind.WITH_ITEM,
            SqlKind.UNION,
            SqlKind.INTERSECT,
            SqlKind.EXCEPT,
            SqlKind.EXPLICIT_TABLE,
            SqlKind.ROW,
            SqlKind.DESCENDING,
            SqlKind.NULLS_FIRST,
            SqlKind.NULLS_LAST,
            SqlKind.WINDOW,
            SqlKind.PRECEDING,
            SqlKind.FOLLOWING,
            SqlKind.EXISTS,
            SqlKind.LATERAL,
            SqlKind.UNNEST,
            SqlKind.ROLLUP,
            SqlKind.CUBE,
            SqlKind.GROUPING_SETS,
            SqlKind.GROUP_BY_DISTINCT,
            SqlKind.VALUES);

    private final List<Integer> parameterNumbers;
    private final Map<Integer, Parameter> parameters = new HashMap<>();
    private final Operators operators = new Operators(this);
    private final FunctionCalls functions;
    private int depth;
    private int calls;

    Rewriter(Callees callees, List<Integer> parameterNumbers) {
        this.functions = new FunctionCalls(this, callees);
        this.parameterNumbers = parameterNumbers;
    }

    SqlNode rewrite(SqlNode node) {
        return Objects.requireNonNull(node.accept(this));
    }

    List<SqlNode> rewrite(List<SqlNode> nodes) {
        List<SqlNode> rewritten = new ArrayList<>();
        for (SqlNode node : nodes) {
            rewritten.add(rewrite(node));
        }
        return rewritten;
    }

    /** The same, for a place that takes only a boolean. */
    SqlNode condition(SqlNode node) {
        return asCondition(rewrite(node));
    }

    /** The same call, of rewritten operands. */
    SqlCall copy(SqlCall call) {
        CallCopyingArgHandler operands = new CallCopyingArgHandler(call, true);
        call.getOperator().acceptCall(this, call, false, operands);
        return (SqlCall) operands.result();
    }

    @Override
    public SqlNode visit(SqlDynamicParam parameter) {
        return parameters
                .computeIfAbsent(parameterNumbers.get(parameter.getIndex()), Parameter::new)
                .createCall(parameter.getParserPosition());
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
        if (name.isSimple() && !name.isComponentQuoted(0) && !name.getSimple().equalsIgnoreCase("now")) {
            Callees.refuseClock(name.getSimple(), name.getParserPosition());
        }
        return name;
    }

    @Override
    public SqlNode visit(SqlCall call) {
        if (++depth > MAX_DEPTH || ++calls > MAX_CALLS) {
            throw Errors.at(
                    ErrorCode.LIMIT_EXCEEDED,
                    call.getParserPosition(),
                    depth > MAX_DEPTH
                            ? "operators, joins and set operations nest at most " + MAX_DEPTH + " deep"
                            : "a query has at most " + MAX_CALLS + " calls");
        }
        SqlNode rewritten = CLAUSES.contains(call.getKind()) ? copy(call) : rewriteCall(call);
        depth--;
        return rewritten;
    }

    private SqlNode rewriteCall(SqlCall call) {
        return switch (call.getKind()) {
            case SELECT -> select((SqlSelect) call);
            case ORDER_BY -> orderBy((SqlOrderBy) call);
            case JOIN -> join((SqlJoin) copy(call));
            case COLLECTION_TABLE -> throw Errors.unsupported(call.getParserPosition(), "a table function");
            case ARRAY_QUERY_CONSTRUCTOR -> throw Errors.unsupported(call.getParserPosition(), "ARRAY of a query");
            case OVER -> functions.over(call);
            case FILTER ->
                SqlStdOperatorTable.FILTER.createCall(
                        call.getParserPosition(), rewrite(call.<SqlNode>operand(0)), condition(call.operand(1)));
            case WITHIN_GROUP -> functions.withinGroup(call);
            case ARRAY_AGG, STRING_AGG -> functions.call(call);
            default ->
                call.getOperator() instanceof SqlUnresolvedFunction ? functions.call(call) : operators.rewrite(call);
        };
    }

    private SqlNode select(SqlSelect original) {
        SqlNode from = original.getFrom();
        if (from == null || Respelling.NO_TABLE.equals(SqlValidatorUtil.alias(from))) {
            for (SqlNode item : original.getSelectList()) {
                if (item instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1) {
                    throw Errors.invalid(item.getParserPosition(), "SELECT * needs a FROM clause");
                }
            }
        }
        NamedWindows.inline(original);
        SqlSelect select = (SqlSelect) copy(original);
        select.setSelectList(ColumnNames.name(original.getSelectList(), select.getSelectList()));
        if (select.getWhere() != null) {
            select.setWhere(asCondition(select.getWhere()));
        }
        if (select.getHaving() != null) {
            select.setHaving(asCondition(select.getHaving()));
        }
        return select;
    }

    private SqlNode orderBy(SqlOrderBy order) {
        for (SqlNode count : Arrays.asList(order.offset, order.fetch)) {
            if (count instanceof SqlDynamicParam) {
                throw Errors.unsupported(count.getParserPosition(), "a parameter in LIMIT, OFFSET or FETCH");
            }
        }
        NamedWindows.inline(order);
        return copy(order);
    }

    private static SqlNode join(SqlJoin join) {
        if (join.getConditionType() == JoinConditionType.ON) {
            join.setOperand(5, asCondition(Objects.requireNonNull(join.getCondition())));
        }
        return join;
    }

    private static SqlNode asCondition(SqlNode node) {
        boolean open =
                Parameter.isUntyped(node) || SqlUtil.isNullLiteral(node, false) || node instanceof SqlCharStringLiteral;
        return open ? CastOperator.call(node, Type.BOOLEAN) : node;
    }
}
