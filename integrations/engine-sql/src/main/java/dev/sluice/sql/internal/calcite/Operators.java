package dev.sluice.sql.internal.calcite;

import static dev.sluice.sql.internal.calcite.ScalarOperator.call;
import static java.util.Map.entry;

import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites SQL's operators and special syntaxes as calls of the engine's functions. One thread. */
final class Operators {
    private static final Map<SqlKind, String> PLAIN = Map.ofEntries(
            entry(SqlKind.PLUS, "plus"),
            entry(SqlKind.MINUS, "minus"),
            entry(SqlKind.TIMES, "times"),
            entry(SqlKind.DIVIDE, "divide"),
            entry(SqlKind.MOD, "modulo"),
            entry(SqlKind.MINUS_PREFIX, "negate"),
            entry(SqlKind.IS_DISTINCT_FROM, "is_distinct_from"),
            entry(SqlKind.IS_NOT_DISTINCT_FROM, "is_not_distinct_from"),
            entry(SqlKind.POSITION, "position"),
            entry(SqlKind.ITEM, "element_at"));
    private static final Map<SqlKind, String> COMPARISONS = Map.of(
            SqlKind.EQUALS,
            "eq",
            SqlKind.NOT_EQUALS,
            "ne",
            SqlKind.LESS_THAN,
            "lt",
            SqlKind.LESS_THAN_OR_EQUAL,
            "le",
            SqlKind.GREATER_THAN,
            "gt",
            SqlKind.GREATER_THAN_OR_EQUAL,
            "ge");

    private final Rewriter rewriter;

    Operators(Rewriter rewriter) {
        this.rewriter = rewriter;
    }

    SqlNode rewrite(SqlCall call) {
        SqlParserPos at = call.getParserPosition();
        SqlOperator operator = call.getOperator();
        SqlKind kind = call.getKind();
        if (PLAIN.containsKey(kind)) {
            return call(PLAIN.get(kind), at, operands(call));
        }
        if (COMPARISONS.containsKey(kind)) {
            return compare(COMPARISONS.get(kind), at, call.operand(0), call.operand(1));
        }
        return switch (kind) {
            case AND, OR -> chain(call);
            case NOT -> not(rewriter.condition(call.operand(0)));
            case PLUS_PREFIX -> operand(call, 0);
            case IS_NULL -> nullTest("is_null", at, call.operand(0));
            case IS_NOT_NULL -> nullTest("is_not_null", at, call.operand(0));
            case IS_TRUE, IS_FALSE, IS_NOT_TRUE, IS_NOT_FALSE ->
                call(
                        kind == SqlKind.IS_TRUE || kind == SqlKind.IS_FALSE
                                ? "is_not_distinct_from"
                                : "is_distinct_from",
                        at,
                        rewriter.condition(call.operand(0)),
                        SqlLiteral.createBoolean(kind == SqlKind.IS_TRUE || kind == SqlKind.IS_NOT_TRUE, at));
            case BETWEEN -> between(call, (SqlBetweenOperator) operator);
            case IN, NOT_IN ->
                call.operand(1) instanceof SqlNodeList members
                        ? notIf(kind == SqlKind.NOT_IN, in(at, call.operand(0), members))
                        : rewriter.copy(call);
            case SOME, ALL -> quantified(call, (SqlQuantifyOperator) operator);
            case CASE -> choice((SqlCase) call);
            case CAST, SAFE_CAST -> cast(call);
            case LIKE ->
                notIf(
                        ((SqlLikeOperator) operator).isNegated(),
                        call(((SqlLikeOperator) operator).isCaseSensitive() ? "like" : "ilike", at, operands(call)));
            case POSIX_REGEX_CASE_SENSITIVE, POSIX_REGEX_CASE_INSENSITIVE ->
                notIf(
                        operator.getName().startsWith("NEGATED"),
                        kind == SqlKind.POSIX_REGEX_CASE_SENSITIVE
                                ? call("regexp_like", at, operand(call, 0), operand(call, 1))
                                : call(
                                        "regexp_like",
                                        at,
                                        operand(call, 0),
                                        operand(call, 1),
                                        SqlLiteral.createCharString("i", at)));
            case ARRAY_VALUE_CONSTRUCTOR -> {
                if (isEmptyArray(call)) {
                    throw Errors.invalid(
                            at, "the type of an empty ARRAY is not known. Cast it, as in ARRAY[]::integer[]");
                }
                yield call("list", at, operands(call));
            }
            case TRIM -> trim(call);
            case DOT ->
                call(
                        "field",
                        at,
                        operand(call, 0),
                        SqlLiteral.createCharString(call.operand(1).toString(), at));
            default ->
                switch (operator.getName()) {
                    case "||" -> call("append", at, operands(call));
                    case "SUBSTRING" -> {
                        FunctionCalls.refusePattern(at, call.getOperandList());
                        yield call("substring", at, operands(call));
                    }
                    default -> throw Errors.unsupported(at, operator.getName());
                };
        };
    }

    /** A run of ANDs or ORs is one call, so that its length adds no depth. */
    private SqlNode chain(SqlCall call) {
        List<SqlNode> operands = new ArrayList<>();
        Deque<SqlNode> pending = new ArrayDeque<>(call.getOperandList());
        while (!pending.isEmpty()) {
            SqlNode next = pending.pop();
            if (next.getKind() == call.getKind()) {
                pending.push(((SqlCall) next).operand(1));
                pending.push(((SqlCall) next).operand(0));
            } else {
                operands.add(rewriter.condition(next));
            }
        }
        return call(call.getKind().lowerName, call.getParserPosition(), operands);
    }

    /** A row passes if all its values do, so {@code (1, NULL)} passes neither test. */
    private SqlNode nullTest(String test, SqlParserPos at, SqlNode value) {
        if (value.getKind() != SqlKind.ROW) {
            return call(test, at, rewriter.rewrite(value));
        }
        return call(
                "and",
                at,
                ((SqlCall) value)
                        .getOperandList().stream()
                                .map(field -> call(test, at, rewriter.rewrite(field)))
                                .toList());
    }

    /** Rows compare by their first unequal pair. */
    private SqlNode compare(String comparison, SqlParserPos at, SqlNode left, SqlNode right) {
        if (left.getKind() != SqlKind.ROW || right.getKind() != SqlKind.ROW) {
            return call(comparison, at, rewriter.rewrite(left), rewriter.rewrite(right));
        }
        List<SqlNode> lefts = ((SqlCall) left).getOperandList();
        List<SqlNode> rights = ((SqlCall) right).getOperandList();
        if (lefts.size() != rights.size() || lefts.isEmpty()) {
            throw Errors.invalid(at, "rows of " + lefts.size() + " and " + rights.size() + " values do not compare");
        }
        int last = lefts.size() - 1;
        SqlNode rest = compare(comparison, at, lefts.get(last), rights.get(last));
        for (int i = last - 1; i >= 0; i--) {
            SqlNode first = compare(
                    comparison.equals("le") ? "lt" : comparison.equals("ge") ? "gt" : comparison,
                    at,
                    lefts.get(i),
                    rights.get(i));
            rest = switch (comparison) {
                case "eq" -> call("and", at, first, rest);
                case "ne" -> call("or", at, first, rest);
                default -> call("or", at, first, call("and", at, compare("eq", at, lefts.get(i), rights.get(i)), rest));
            };
        }
        return rest;
    }

    private SqlNode between(SqlCall call, SqlBetweenOperator operator) {
        SqlNode within = within(call, 1, 2);
        return notIf(
                operator.isNegated(),
                operator.flag == SqlBetweenOperator.Flag.SYMMETRIC
                        ? call("or", call.getParserPosition(), within, within(call, 2, 1))
                        : within);
    }

    private SqlNode within(SqlCall between, int low, int high) {
        SqlParserPos at = between.getParserPosition();
        return call(
                "and",
                at,
                compare("ge", at, between.operand(0), between.operand(low)),
                compare("le", at, between.operand(0), between.operand(high)));
    }

    private SqlNode in(SqlParserPos at, SqlNode value, List<SqlNode> members) {
        if (value.getKind() == SqlKind.ROW) {
            return call(
                    "or",
                    at,
                    members.stream()
                            .map(member -> compare("eq", at, value, member))
                            .toList());
        }
        return call(
                "in",
                at,
                rewriter.rewrite(
                        Stream.concat(Stream.of(value), members.stream()).toList()));
    }

    private SqlNode quantified(SqlCall call, SqlQuantifyOperator operator) {
        if (!(call.operand(1) instanceof SqlNodeList list)) {
            return rewriter.copy(call);
        }
        SqlParserPos at = call.getParserPosition();
        if (list.size() != 1 || list.get(0).getKind() != SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
            throw Errors.unsupported(at, "ANY or ALL of anything but a query or ARRAY[...]");
        }
        String comparison = Objects.requireNonNull(COMPARISONS.get(operator.comparisonKind));
        return call(
                call.getKind() == SqlKind.SOME ? "or" : "and",
                at,
                ((SqlCall) list.get(0))
                        .getOperandList().stream()
                                .map(member -> compare(comparison, at, call.operand(0), member))
                                .toList());
    }

    private SqlNode choice(SqlCase choice) {
        List<SqlNode> operands = new ArrayList<>();
        for (int i = 0; i < choice.getWhenOperands().size(); i++) {
            operands.add(rewriter.condition(choice.getWhenOperands().get(i)));
            operands.add(rewriter.rewrite(choice.getThenOperands().get(i)));
        }
        SqlNode otherwise = choice.getElseOperand();
        if (otherwise != null && !SqlUtil.isNullLiteral(otherwise, false)) {
            operands.add(rewriter.rewrite(otherwise));
        }
        return call("case", choice.getParserPosition(), operands);
    }

    private SqlNode cast(SqlCall call) {
        if (call.operandCount() != 2 || !(call.operand(1) instanceof SqlDataTypeSpec spelled)) {
            throw Errors.unsupported(call.getParserPosition(), "this form of CAST");
        }
        SqlParserPos at = spelled.getParserPosition();
        TypeName name = TypeName.parse(String.join(".", spelled.getTypeName().names), at);
        if (isEmptyArray(call.operand(0)) && name.type().kind() == Type.Kind.LIST) {
            return emptyList(name.type().element(), at);
        }
        SqlNode cast = CastOperator.call(operand(call, 0), name, call.getKind() == SqlKind.SAFE_CAST);
        return name.length() == null
                ? cast
                : call(
                        "left",
                        at,
                        cast,
                        SqlLiteral.createExactNumeric(name.length().toString(), at));
    }

    private static boolean isEmptyArray(SqlNode node) {
        return node.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR && ((SqlCall) node).operandCount() == 0;
    }

    /** The engine's lists take their type from an element, so this one is cut from a list of one null. */
    private static SqlNode emptyList(Type element, SqlParserPos at) {
        return call(
                "list_slice",
                at,
                call("list", at, CastOperator.call(SqlLiteral.createNull(at), element)),
                SqlLiteral.createExactNumeric("1", at),
                SqlLiteral.createExactNumeric("0", at));
    }

    private SqlNode trim(SqlCall call) {
        SqlLiteral side = call.operand(0);
        String function = switch (side.getValueAs(SqlTrimFunction.Flag.class)) {
            case BOTH -> "trim";
            case LEADING -> "ltrim";
            case TRAILING -> "rtrim";
        };
        return call(function, call.getParserPosition(), operand(call, 2), operand(call, 1));
    }

    private static SqlNode notIf(boolean negated, SqlNode condition) {
        return negated ? not(condition) : condition;
    }

    private static SqlNode not(SqlNode condition) {
        return call("not", condition.getParserPosition(), condition);
    }

    private SqlNode operand(SqlCall call, int index) {
        return rewriter.rewrite(call.<SqlNode>operand(index));
    }

    private List<SqlNode> operands(SqlCall call) {
        return rewriter.rewrite(call.getOperandList());
    }
}
