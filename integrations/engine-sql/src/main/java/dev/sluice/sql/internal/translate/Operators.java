package dev.sluice.sql.internal.translate;

import static dev.sluice.sql.internal.algebra.Scalars.call;

import dev.sluice.expression.ScalarFunction;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/** Spells one of Calcite's operators in the engine's functions, given its operands. */
final class Operators {
    private Operators() {}

    static Scalar translate(RexCall call, List<Scalar> arguments) {
        SqlOperator operator = call.getOperator();
        if (operator instanceof EngineOperator engine) {
            ScalarFunction definition = engine.userFunction();
            return definition == null
                    ? Nulls.call(engine.function(), arguments)
                    : Nulls.resolve(arguments, typed -> call(definition, typed));
        }
        Refusal.when(operator instanceof SqlUserDefinedFunction, "the function " + operator.getName());
        SqlKind kind = call.getKind();
        return switch (kind) {
            case EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL,
                    IS_DISTINCT_FROM,
                    IS_NOT_DISTINCT_FROM -> Predicates.compare(kind, arguments.get(0), arguments.get(1));
            case NOT -> Predicates.not(arguments.get(0));
            case IS_NULL, IS_UNKNOWN -> nullTest("is_null", arguments.get(0));
            case IS_NOT_NULL -> nullTest("is_not_null", arguments.get(0));
            case IS_TRUE -> Predicates.holds(arguments.get(0));
            case IS_NOT_TRUE -> Predicates.not(Predicates.holds(arguments.get(0)));
            case IS_FALSE -> Predicates.holds(Predicates.not(arguments.get(0)));
            case IS_NOT_FALSE -> Predicates.not(Predicates.holds(Predicates.not(arguments.get(0))));
            case LIKE -> Predicates.like((SqlLikeOperator) operator, arguments);
            case PLUS, CHECKED_PLUS -> Temporals.move(call, "plus", arguments);
            case MINUS, CHECKED_MINUS -> Temporals.move(call, "minus", arguments);
            case TIMES, CHECKED_TIMES -> Nulls.call("times", arguments);
            case DIVIDE, CHECKED_DIVIDE -> divide(operator, arguments);
            case MOD -> Nulls.call("modulo", arguments);
            case MINUS_PREFIX, CHECKED_MINUS_PREFIX -> Nulls.call("negate", arguments);
            case PLUS_PREFIX, AS -> arguments.get(0);
            case CASE -> choice(arguments);
            case COALESCE, NVL -> Nulls.call("coalesce", arguments);
            case NULLIF -> Nulls.call("nullif", arguments);
            case EXTRACT -> Temporals.extract(flag(arguments.get(0)), arguments.get(1), call.getType());
            case FLOOR ->
                arguments.size() == 1
                        ? Nulls.call("floor", arguments)
                        : Temporals.floor(arguments.get(0), flag(arguments.get(1)));
            case CEIL ->
                arguments.size() == 1
                        ? Nulls.call("ceil", arguments)
                        : Temporals.ceiling(arguments.get(0), flag(arguments.get(1)));
            case REINTERPRET ->
                Temporals.reinterpret(
                        arguments.get(0), call.getOperands().get(0).getType(), call.getType());
            case TRIM -> trim(flag(arguments.get(0)), arguments.get(2), arguments.get(1));
            case ROW, NEW_SPECIFICATION -> Structs.of(call.getType().getFieldNames(), arguments);
            case ARRAY_VALUE_CONSTRUCTOR -> Nulls.call("list", arguments);
            case MAP_VALUE_CONSTRUCTOR -> call("map", everyOther(arguments, 0), everyOther(arguments, 1));
            case ITEM -> item(operator, arguments.get(0), arguments.get(1));
            default -> LibraryFunctions.translate(operator, arguments);
        };
    }

    /** A row that is written out is null if all its fields are, and not null if none is. */
    private static Scalar nullTest(String test, Scalar value) {
        return Structs.isWritten(value)
                ? Scalars.and(Structs.fields(value).stream()
                        .map(field -> call(test, field))
                        .toList())
                : call(test, value);
    }

    private static Scalar divide(SqlOperator operator, List<Scalar> arguments) {
        Scalar quotient = Nulls.call("divide", arguments);
        boolean truncates = operator.equals(SqlStdOperatorTable.DIVIDE_INTEGER)
                && quotient.type().isNumeric()
                && !quotient.type().isInteger();
        return truncates ? call("trunc", quotient) : quotient;
    }

    /** A null result takes the type of the others, whatever Calcite believes that to be. */
    private static Scalar choice(List<Scalar> arguments) {
        Predicate<Integer> isCondition = index -> index % 2 == 0 && index < arguments.size() - 1;
        Type type = IntStream.range(0, arguments.size())
                .filter(i -> !isCondition.test(i) && !Nulls.isBare(arguments.get(i)))
                .mapToObj(i -> arguments.get(i).type())
                .findFirst()
                .orElse(Type.VARCHAR);
        List<Scalar> typed = new ArrayList<>();
        for (Scalar argument : arguments) {
            Type wanted = isCondition.test(typed.size()) ? Type.BOOLEAN : type;
            typed.add(Nulls.isBare(argument) ? Casts.to(argument, wanted) : argument);
        }
        return call("case", typed);
    }

    private static Scalar trim(String side, Scalar text, Scalar characters) {
        String function = switch (side) {
            case "leading" -> "ltrim";
            case "trailing" -> "rtrim";
            default -> "trim";
        };
        return characters.equals(Literals.text(" ")) ? call(function, text) : call(function, text, characters);
    }

    private static Scalar item(SqlOperator operator, Scalar container, Scalar key) {
        Refusal.when(!operator.equals(SqlStdOperatorTable.ITEM), operator.getName());
        if (container.type().kind() != Type.Kind.STRUCT) {
            return Nulls.call("element_at", container, key);
        }
        return key instanceof Scalar.Literal literal && literal.value() instanceof Integer position
                ? Structs.field(container, position - 1)
                : call("field", container, key);
    }

    private static Scalar everyOther(List<Scalar> arguments, int first) {
        return Nulls.call(
                "list",
                IntStream.range(0, arguments.size() / 2)
                        .mapToObj(i -> arguments.get(2 * i + first))
                        .toList());
    }

    /** A unit of time or a side to trim, in lower case. */
    private static String flag(Scalar operand) {
        if (operand instanceof Scalar.Literal literal && literal.value() instanceof String name) {
            return name.toLowerCase(Locale.ROOT);
        }
        throw Refusal.of("a unit of time that is not a literal");
    }
}
