package dev.sluice.sql.internal.algebra;

import dev.sluice.expression.ScalarFunction;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value computed from one row. Its type is the one that the engine will give it, so make calls through {@link Scalars}.
 * A reference to a symbol that the row lacks is a correlation: the symbol is then an enclosing query's.
 */
public sealed interface Scalar {
    Type type();

    /** The scalars directly below this one. A subquery's own are not among them. */
    default List<Scalar> arguments() {
        return List.of();
    }

    /** The same, of other arguments that have the same types. */
    default Scalar withArguments(List<Scalar> others) {
        return this;
    }

    /** The value of a column. */
    record Reference(Symbol symbol) implements Scalar {
        @Override
        public Type type() {
            return symbol.type();
        }
    }

    /** A value of the class that the type's kind names. */
    record Literal(@Nullable Object value, Type type) implements Scalar {}

    /** A value that each task gives. */
    record Parameter(String name, Type type) implements Scalar {}

    /** A function or operator of the engine's, by its name there; or, with a definition, one of the user's. */
    record Call(String function, @Nullable ScalarFunction definition, List<Scalar> arguments, Type type)
            implements Scalar {
        @Override
        public Scalar withArguments(List<Scalar> others) {
            return new Call(function, definition, others, type);
        }
    }

    /** A conversion; a lenient one gives null for a value that it refuses. */
    record Cast(Scalar value, Type type, boolean lenient) implements Scalar {
        @Override
        public List<Scalar> arguments() {
            return List.of(value);
        }

        @Override
        public Scalar withArguments(List<Scalar> others) {
            return new Cast(others.get(0), type, lenient);
        }
    }

    /** A query inside an expression. None is left once subqueries have become joins. */
    sealed interface Subquery extends Scalar {
        Relation query();
    }

    /** Whether a query has a row. */
    record Exists(Relation query) implements Subquery {
        @Override
        public Type type() {
            return Type.BOOLEAN;
        }
    }

    /** A column of a query's one row: null if it has none, and an error if it has more. */
    record Single(Relation query, Symbol column) implements Subquery {
        @Override
        public Type type() {
            return column.type();
        }
    }

    /**
     * {@code arguments comparison ANY (query)}, in three-valued logic. IN has the comparison {@code eq}, which alone may have
     * several arguments; ALL is the negation of ANY with the opposite comparison.
     */
    record Any(List<Scalar> arguments, String comparison, Relation query, List<Symbol> columns) implements Subquery {
        @Override
        public Type type() {
            return Type.BOOLEAN;
        }

        @Override
        public Scalar withArguments(List<Scalar> others) {
            return new Any(others, comparison, query, columns);
        }
    }
}
