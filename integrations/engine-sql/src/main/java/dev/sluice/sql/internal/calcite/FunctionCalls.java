package dev.sluice.sql.internal.calcite;

import dev.sluice.error.ErrorCode;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites calls by name, with the clauses that may follow them, as calls of the engine's or the user's. One thread. */
final class FunctionCalls {
    /** The fields without a fraction, for each of which the engine has a function. */
    private static final Set<String> WHOLE_FIELDS =
            Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "dow", "isodow", "doy", "isoyear");

    /** A field is a decimal, as in PostgreSQL, so that dividing it does not truncate. */
    private static final Type FIELD = Type.decimal(10, 0);

    private final Rewriter rewriter;
    private final Callees callees;

    FunctionCalls(Rewriter rewriter, Callees callees) {
        this.rewriter = rewriter;
        this.callees = callees;
    }

    /** In PostgreSQL a string in place of substring's start is a regular expression, even if it spells a number. */
    static void refusePattern(SqlParserPos at, List<SqlNode> substringArguments) {
        if (substringArguments.size() > 1 && substringArguments.get(1) instanceof SqlCharStringLiteral) {
            throw Errors.at(
                    ErrorCode.UNSUPPORTED_SQL, at, "SUBSTRING with a pattern is not supported. Call regexp_substr");
        }
    }

    SqlNode call(SqlCall call) {
        List<SqlNode> operands = call.getOperandList();
        int last = operands.size() - 1;
        if (last >= 0 && operands.get(last) instanceof SqlNodeList order) {
            return ordered(call(call, operands.subList(0, last)), order);
        }
        boolean star =
                last == 0 && operands.get(0) instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1;
        return call(call, star ? List.of() : operands);
    }

    /** The engine's percentiles take what is ordered as their first argument. */
    SqlNode withinGroup(SqlCall within) {
        SqlCall call = within.operand(0);
        SqlNodeList order = within.operand(1);
        if (!name(call).startsWith("percentile_") || call.operandCount() != 1 || order.size() != 1) {
            return ordered(rewriter.rewrite(call), order);
        }
        if (order.get(0).isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
            throw Errors.unsupported(order.getParserPosition(), "a percentile in an order other than the default");
        }
        return call(call, List.of(order.get(0), call.operand(0)));
    }

    /** Calcite has no FILTER before OVER, so the rows that it rejects are given a null, which aggregates skip. */
    SqlNode over(SqlCall over) {
        SqlCall function = over.operand(0);
        SqlParserPos at = over.getParserPosition();
        if (function.getKind() == SqlKind.FILTER
                && rewriter.rewrite(function.<SqlNode>operand(0)) instanceof SqlCall call) {
            if (!(call.getOperator() instanceof AggregateOperator aggregate) || !aggregate.skipsNulls()) {
                throw Errors.unsupported(at, "FILTER with OVER for " + name(function.operand(0)));
            }
            List<SqlNode> operands = new ArrayList<>(call.getOperandList());
            SqlNode value = operands.isEmpty() ? SqlLiteral.createBoolean(true, at) : operands.remove(0);
            operands.add(0, ScalarOperator.call("case", at, rewriter.condition(function.operand(1)), value));
            SqlNode filtered = aggregate.createCall(call.getFunctionQuantifier(), at, operands);
            return SqlStdOperatorTable.OVER.createCall(at, filtered, rewriter.rewrite(over.<SqlNode>operand(1)));
        }
        SqlCall copy = rewriter.copy(over);
        if (copy.operand(0).getKind() == SqlKind.WITHIN_GROUP) {
            throw Errors.unsupported(at, "an ordered aggregate with OVER");
        }
        return copy;
    }

    private SqlNode call(SqlCall call, List<SqlNode> operands) {
        SqlParserPos at = call.getParserPosition();
        String name = name(call);
        List<SqlNode> arguments = rewriter.rewrite(operands);
        if (name.equals("grouping")) {
            return SqlStdOperatorTable.GROUPING.createCall(at, arguments);
        }
        if (name.equals("substring")) {
            refusePattern(at, arguments);
        }
        if (name.equals("date") && arguments.size() == 1) {
            return CastOperator.call(arguments.get(0), Type.DATE);
        }
        if (name.equals("extract")
                && arguments.size() == 2
                && arguments.get(0) instanceof SqlCharStringLiteral literal) {
            String field = literal.getValueAs(String.class).toLowerCase(Locale.ROOT);
            if (WHOLE_FIELDS.contains(field)) {
                return CastOperator.call(ScalarOperator.call(field, at, arguments.get(1)), FIELD);
            }
        }
        Callee callee = callees.find(name, at);
        SqlLiteral quantifier = call.getFunctionQuantifier();
        if (callee.sort() == Callee.Sort.SCALAR) {
            if (quantifier != null) {
                throw Errors.invalid(at, name + " is not an aggregate, and takes no " + quantifier.toValue());
            }
            return new SqlBasicCall(new ScalarOperator(callee), arguments, at);
        }
        boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
        return new AggregateOperator(callee).createCall(distinct ? quantifier : null, at, arguments);
    }

    private SqlNode ordered(SqlNode aggregate, SqlNodeList order) {
        return SqlStdOperatorTable.WITHIN_GROUP.createCall(
                aggregate.getParserPosition(), aggregate, rewriter.rewrite((SqlNode) order));
    }

    private static String name(SqlCall call) {
        return call.getOperator().getName().toLowerCase(Locale.ROOT);
    }
}
