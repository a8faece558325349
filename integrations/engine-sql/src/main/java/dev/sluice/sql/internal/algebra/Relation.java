package dev.sluice.sql.internal.algebra;

import dev.sluice.connector.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rows, and how they come about. Columns are known by their symbols and not their places, and a relation keeps all that it
 * can of its inputs' columns: the engine drops those that nothing reads. Maps here keep their order, and nothing is changed
 * once it is in a relation.
 */
public sealed interface Relation {
    List<Relation> inputs();

    List<Symbol> outputs();

    /** The same step, over other inputs and with each of its own scalars put through {@code rule}, in a fixed order. */
    Relation with(List<Relation> others, UnaryOperator<Scalar> rule);

    /** A table, with a symbol for each of its columns. */
    record Scan(Table table, List<Symbol> outputs) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of();
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return this;
        }
    }

    /** Literal rows, whose values are of the classes that their types' kinds name. */
    record Values(List<Symbol> outputs, List<List<@Nullable Object>> rows) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of();
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return this;
        }
    }

    /** The rows for which a condition is true. */
    record Filter(Relation input, Scalar condition) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Symbol> outputs() {
            return input.outputs();
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new Filter(others.get(0), rule.apply(condition));
        }
    }

    /** The input's columns and some more, each computed from the input's alone. It keeps the order of rows. */
    record Extend(Relation input, Map<Symbol, Scalar> columns) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Symbol> outputs() {
            return Relations.concat(input.outputs(), columns.keySet());
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new Extend(others.get(0), Relations.mapValues(columns, rule));
        }
    }

    /**
     * A row for each group of each set of keys. A key keeps its symbol, though it is null in the rows of a set that lacks it.
     * A plain GROUP BY has one set, of all the keys; an empty set has its row even for no input.
     */
    record Group(Relation input, List<Symbol> keys, List<List<Symbol>> sets, Map<Symbol, AggregateCall> calls)
            implements Relation {
        public Group(Relation input, List<Symbol> keys, Map<Symbol, AggregateCall> calls) {
            this(input, keys, List.of(keys), calls);
        }

        public boolean isPlain() {
            return sets.size() == 1 && sets.get(0).containsAll(keys);
        }

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Symbol> outputs() {
            return Relations.concat(keys, calls.keySet());
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new Group(others.get(0), keys, sets, Relations.mapValues(calls, call -> call.map(rule)));
        }
    }

    /** The input's columns and one for each call. */
    record Window(Relation input, List<Symbol> partition, List<Ordering> order, Map<Symbol, WindowCall> calls)
            implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Symbol> outputs() {
            return Relations.concat(input.outputs(), calls.keySet());
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new Window(others.get(0), partition, order, Relations.mapValues(calls, call -> call.map(rule)));
        }
    }

    /** At most {@code count} rows after the first {@code offset}, in an order that may have no keys. */
    record Sort(Relation input, List<Ordering> order, long offset, long count) implements Relation {
        public static final long ALL = Long.MAX_VALUE;

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Symbol> outputs() {
            return input.outputs();
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new Sort(others.get(0), order, offset, count);
        }
    }

    /** Exactly one row: nulls if the input has none, and an error if it has more. */
    record SingleRow(Relation input) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Symbol> outputs() {
            return input.outputs();
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new SingleRow(others.get(0));
        }
    }

    /** Each row once for each element of its list, with the element and, if it is wanted, its position from 1. */
    record Unnest(
            Relation input,
            Symbol list,
            Symbol element,
            @Nullable Symbol position) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Symbol> outputs() {
            return Relations.concat(input.outputs(), position == null ? List.of(element) : List.of(element, position));
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new Unnest(others.get(0), list, element, position);
        }
    }

    /** Two inputs or more, left to right. Each has a list in {@code columns} of what it gives, in the outputs' very types. */
    record SetOperation(
            SetOperation.Kind kind,
            boolean all,
            List<Relation> inputs,
            List<List<Symbol>> columns,
            List<Symbol> outputs)
            implements Relation {
        public enum Kind {
            UNION,
            INTERSECT,
            EXCEPT
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            return new SetOperation(kind, all, others, columns, outputs);
        }
    }

    /**
     * Rows of two inputs match if all the conditions are true. A right join is a left one with its inputs swapped. Until
     * subqueries have become joins, the right input of an inner, left, semi or anti join may be lateral: correlated with the left.
     *
     * @param unknown for an anti or mark join, the {@code eq(left value, right value)} of an IN, which is one more condition;
     *     without a match, the answer is unknown if it was null for a row that meets the others
     * @param mark for a mark join, the column that says whether a row has a match
     * @param buildsLeft whether the left input is the one to hold in memory
     */
    record Join(
            Join.Kind kind,
            Relation left,
            Relation right,
            List<Scalar> conditions,
            @Nullable Scalar unknown,
            @Nullable Symbol mark,
            boolean buildsLeft)
            implements Relation {
        public enum Kind {
            INNER,
            LEFT,
            FULL,
            SEMI,
            ANTI,
            MARK
        }

        public Join(Join.Kind kind, Relation left, Relation right, List<Scalar> conditions) {
            this(kind, left, right, conditions, null, null, false);
        }

        @Override
        public List<Relation> inputs() {
            return List.of(left, right);
        }

        @Override
        public List<Symbol> outputs() {
            return switch (kind) {
                case INNER, LEFT, FULL -> Relations.concat(left.outputs(), right.outputs());
                case SEMI, ANTI -> left.outputs();
                case MARK -> Relations.concat(left.outputs(), List.of(Objects.requireNonNull(mark)));
            };
        }

        @Override
        public Relation with(List<Relation> others, UnaryOperator<Scalar> rule) {
            List<Scalar> mapped = conditions.stream().map(rule).toList();
            return new Join(
                    kind,
                    others.get(0),
                    others.get(1),
                    mapped,
                    unknown == null ? null : rule.apply(unknown),
                    mark,
                    buildsLeft);
        }
    }
}
