package dev.sluice.stress.fuzz.query;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;

import dev.sluice.expression.Expression;
import dev.sluice.stress.fuzz.data.Sql;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression in both languages, with the same type in both.
 *
 * @param rounded whether the two engines may round it differently; nothing is computed from such a term
 */
public record Term(
        Expression expression, String sql, Type type, boolean rounded, String function, List<Term> arguments) {
    private static final Set<String> GUARDS = Set.of("case", "coalesce");

    static Term column(String name, RowType scope) {
        return leaf(col(name), name, scope.type(name));
    }

    static Term literal(@Nullable Object value, Type type) {
        return leaf(lit(value, type), Sql.literal(value, type), type);
    }

    static Term leaf(Expression expression, String sql, Type type) {
        return new Term(expression, sql, type, false, "", List.of());
    }

    /** The type that the engine gives an expression. */
    static Type typeOf(Expression expression, RowType scope) {
        return Step.empty(scope).project(expression.as("x")).outputType().type(0);
    }

    /** The calls in this term, arguments first. Unless {@code guarded}, not those that a CASE or COALESCE may skip. */
    public Stream<Term> calls(boolean guarded) {
        if (function.isEmpty()) {
            return Stream.of();
        }
        List<Term> reached = guarded || !GUARDS.contains(function) ? arguments : arguments.subList(0, 1);
        return Stream.concat(reached.stream().flatMap(argument -> argument.calls(guarded)), Stream.of(this));
    }

    /** The SQL for this term as a value of another type. */
    String sqlAs(Type target) {
        return target.equals(type) ? sql : "CAST(" + sql + " AS " + Sql.type(target) + ")";
    }
}
