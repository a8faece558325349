package dev.sluice.sql.internal.subquery;

import static dev.sluice.sql.internal.algebra.Relations.concat;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.WindowFrame;
import dev.sluice.sql.internal.algebra.AggregateCall;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.JoinKey;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.sql.internal.algebra.WindowCall;
import dev.sluice.sql.internal.optimize.Conditions;
import dev.sluice.sql.internal.optimize.Movement;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Detaches a subquery from its outer row, from the scans up. Correlated conditions rise as far as they can, and through a step
 * that works on many rows at once if they are equalities, whose inner sides become keys of that step. Where they cannot, the rows
 * are joined with the outer columns' {@link Domain}, and carry copies of those from there on.
 *
 * <p>A step that can fail is never run for rows that the conditions would have dropped before it.
 */
final class Decorrelation {
    private final Domain domain;
    private final Correlations correlations;
    private final Symbols symbols;

    /** Rows, and the columns that tell apart those of different outer values. */
    private record Keyed(Detached rows, List<Symbol> keys) {}

    Decorrelation(Domain domain, Correlations correlations, Symbols symbols) {
        this.domain = domain;
        this.correlations = correlations;
        this.symbols = symbols;
    }

    Detached detach(Relation relation) {
        if (!isCorrelated(relation)) {
            return Detached.matching(relation, List.of());
        }
        if (relation instanceof Join join) {
            return switch (join.kind()) {
                case INNER -> innerJoin(join);
                case FULL -> fullJoin(join);
                case LEFT, SEMI, ANTI, MARK -> oneSidedJoin(join);
            };
        }
        if (relation instanceof Relation.SetOperation operation) {
            return setOperation(operation);
        }
        if (relation instanceof Relation.Group group) {
            return group.sets().contains(List.of()) ? groupWithTotal(group) : groupsOfRows(group);
        }
        Detached input = detach(relation.inputs().get(0));
        if (relation instanceof Relation.Filter filter) {
            return filter(input, Conditions.normalize(filter.condition()));
        }
        if (relation instanceof Relation.Window window) {
            Keyed keyed = keyed(window, input);
            return over(
                    keyed.rows,
                    new Relation.Window(
                            window.input(), union(keyed.keys, window.partition()), window.order(), window.calls()));
        }
        if (relation instanceof Relation.Sort sort) {
            return sort.offset() == 0 && sort.count() == Relation.Sort.ALL ? input : limit(sort, input);
        }
        if (relation instanceof Relation.SingleRow) {
            throw new SluiceException(ErrorCode.INTERNAL_ERROR, "a correlated subquery was taken for a single row");
        }
        return over(letsConditionsPass(relation, input) ? input : withCopies(input), relation);
    }

    /** Gives no row for an outer row that has none, even if the group has no keys. */
    Detached groupsOfRows(Relation.Group group) {
        Detached input = detach(group.input());
        Keyed keyed = keyed(group, group.isPlain() ? input : withCopies(input));
        return over(keyed.rows, regroup(group, keyed.keys, group.calls()));
    }

    private Detached filter(Detached input, List<Scalar> conditions) {
        if (input.hasCopies()) {
            return input.with(Relations.filter(input.relation(), input.localize(conditions)));
        }
        List<Scalar> staying = new ArrayList<>();
        List<Scalar> rising = new ArrayList<>(input.conditions());
        for (Scalar condition : conditions) {
            boolean rises = isCorrelated(condition) || (!rising.isEmpty() && !Movement.isFree(condition));
            (rises ? rising : staying).add(condition);
        }
        return Detached.matching(Relations.filter(input.relation(), staying), rising);
    }

    /** An empty set of keys has its row even for no input, so each outer value gets a stand-in row that no aggregate sees. */
    private Detached groupWithTotal(Relation.Group group) {
        Detached input = detach(group.input());
        Detached values = domain.values();
        Symbol present = symbols.next("present", Type.BOOLEAN);
        Relation marked = new Relation.Extend(input.relation(), Map.of(present, Scalars.TRUE));
        Detached padded =
                values.with(new Join(Join.Kind.LEFT, values.relation(), marked, values.localize(input.conditions())));

        Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
        group.calls()
                .forEach((symbol, call) ->
                        calls.put(symbol, call.function().equals("grouping") ? call : onlyWhere(present, call)));
        List<Scalar> isReal = new ArrayList<>();
        if (!group.keys().isEmpty()) {
            Symbol rows = symbols.next("rows", Type.BIGINT);
            calls.put(rows, AggregateCall.of("count", present.reference()));
            List<Scalar> isTotal = new ArrayList<>();
            for (Symbol key : group.keys()) {
                Symbol absent = symbols.next("absent", Type.INTEGER);
                calls.put(absent, AggregateCall.of("grouping", key.reference()));
                isTotal.add(Scalars.call("gt", absent.reference(), number(0)));
            }
            isReal.add(Scalars.or(List.of(Scalars.call("gt", rows.reference(), number(0)), Scalars.and(isTotal))));
        }
        return filter(over(padded, regroup(group, List.copyOf(values.copies().values()), calls)), isReal);
    }

    private static AggregateCall onlyWhere(Symbol present, AggregateCall call) {
        Scalar filter =
                call.filter() == null ? present.reference() : Scalars.call("case", present.reference(), call.filter());
        return new AggregateCall(
                call.function(), call.definition(), call.arguments(), call.distinct(), filter, call.order());
    }

    private static Relation regroup(Relation.Group group, List<Symbol> more, Map<Symbol, AggregateCall> calls) {
        List<List<Symbol>> sets =
                group.sets().stream().map(set -> union(more, set)).toList();
        return new Relation.Group(group.input(), union(more, group.keys()), sets, calls);
    }

    private Detached limit(Relation.Sort sort, Detached input) {
        Keyed keyed = keyed(sort, input);
        Symbol place = symbols.next("place", Type.BIGINT);
        WindowCall numbering = new WindowCall(AggregateCall.of("row_number"), false, WindowFrame.DEFAULT);
        Relation numbered =
                new Relation.Window(keyed.rows.relation(), keyed.keys, sort.order(), Map.of(place, numbering));
        List<Scalar> bounds = new ArrayList<>();
        if (sort.offset() > 0) {
            bounds.add(Scalars.call("gt", place.reference(), number(sort.offset())));
        }
        if (sort.count() < Relation.Sort.ALL - sort.offset()) {
            bounds.add(Scalars.call("le", place.reference(), number(sort.offset() + sort.count())));
        }
        return keyed.rows.with(Relations.filter(numbered, bounds));
    }

    private Detached setOperation(Relation.SetOperation operation) {
        List<Relation> inputs = new ArrayList<>();
        List<List<Symbol>> columns = new ArrayList<>();
        for (Relation input : operation.inputs()) {
            Detached rows = withCopies(detach(input));
            columns.add(
                    concat(operation.columns().get(inputs.size()), rows.copies().values()));
            inputs.add(rows.relation());
        }
        Map<Symbol, Symbol> copies = domain.newCopies();
        List<Symbol> outputs = concat(operation.outputs(), copies.values());
        return Detached.carrying(
                new Relation.SetOperation(operation.kind(), operation.all(), inputs, columns, outputs), copies);
    }

    private Detached innerJoin(Join join) {
        Detached left = detach(join.left());
        Detached right = detach(join.right());
        Relation pairs = new Join(Join.Kind.INNER, left.relation(), right.relation(), List.of());
        Detached first = right.hasCopies() ? right : left;
        Detached second = right.hasCopies() ? left : right;
        return filter(
                first.with(pairs), concat(second.conditions(), Conditions.normalize(Scalars.and(join.conditions()))));
    }

    private Detached oneSidedJoin(Join join) {
        Detached input = detach(join.left());
        Detached left = !isCorrelated(join.right()) && letsConditionsPass(join, input) ? input : withCopies(input);
        Detached right = detach(join.right());
        return left.with(rejoin(join, left, right));
    }

    private Detached fullJoin(Join join) {
        Detached left = withCopies(detach(join.left()));
        Detached right = withCopies(detach(join.right()));
        Relation joined = rejoin(join, left, right);
        Map<Symbol, Symbol> copies = domain.newCopies();
        Map<Symbol, Scalar> ofEitherSide = new LinkedHashMap<>();
        copies.forEach((outer, copy) -> ofEitherSide.put(
                copy, Scalars.call("coalesce", left.localize(outer.reference()), right.localize(outer.reference()))));
        return Detached.carrying(new Relation.Extend(joined, ofEitherSide), copies);
    }

    private static Relation rejoin(Join join, Detached left, Detached right) {
        List<Scalar> conditions = left.localize(concat(right.conditions(), join.conditions()));
        Scalar unknown = join.unknown() == null ? null : left.localize(join.unknown());
        return new Join(join.kind(), left.relation(), right.relation(), conditions, unknown, join.mark(), false);
    }

    private Keyed keyed(Relation step, Detached input) {
        if (input.hasCopies() || !letsConditionsPass(step, input)) {
            return keyedByCopies(input);
        }
        Map<Symbol, Scalar> computed = new LinkedHashMap<>();
        Set<Symbol> keys = new LinkedHashSet<>();
        List<Scalar> conditions = new ArrayList<>();
        for (Scalar condition : input.conditions()) {
            JoinKey key = JoinKey.of(condition, domain.columns()::contains);
            if (!Movement.isFree(condition)
                    || (key == null && !domain.columns().containsAll(Scalars.symbols(condition)))) {
                return keyedByCopies(input);
            }
            if (key == null) {
                conditions.add(condition);
            } else {
                Symbol column = keyColumn(key, step, computed);
                keys.add(column);
                conditions.add(condition.withArguments(List.of(key.left(), column.reference())));
            }
        }
        return new Keyed(
                Detached.matching(Relations.extend(input.relation(), computed), conditions), List.copyOf(keys));
    }

    /** Inner values that equal the same outer one must be one key, so they take the type in which they are compared. */
    private Symbol keyColumn(JoinKey key, Relation step, Map<Symbol, Scalar> computed) {
        Type outer = key.left().type();
        Type inner = key.right().type();
        boolean exact = outer.equals(inner) || (outer.isNumeric() && !outer.isFloatingPoint());
        Scalar value = exact ? key.right() : Scalars.cast(key.right(), EngineTypes.common(List.of(outer, inner)));
        if (value instanceof Scalar.Reference reference && step.outputs().contains(reference.symbol())) {
            return reference.symbol();
        }
        // A column that a group hides must stay hidden, as it may be in the plan twice.
        Symbol column = symbols.next(
                value instanceof Scalar.Reference hidden ? hidden.symbol().name() + "_key" : "key", value.type());
        computed.put(column, value);
        return column;
    }

    private Keyed keyedByCopies(Detached input) {
        Detached rows = withCopies(input);
        return new Keyed(rows, List.copyOf(rows.copies().values()));
    }

    private Detached withCopies(Detached rows) {
        if (rows.hasCopies()) {
            return rows;
        }
        Detached values = domain.values();
        return values.with(
                new Join(Join.Kind.INNER, values.relation(), rows.relation(), values.localize(rows.conditions())));
    }

    private static Detached over(Detached input, Relation step) {
        return input.with(step.with(List.of(input.relation()), input::localize));
    }

    private boolean letsConditionsPass(Relation step, Detached input) {
        return Relations.scalars(step).stream()
                .allMatch(scalar -> !isCorrelated(scalar) && (input.conditions().isEmpty() || Movement.isFree(scalar)));
    }

    private boolean isCorrelated(Relation relation) {
        return !Collections.disjoint(correlations.of(relation), domain.columns());
    }

    private boolean isCorrelated(Scalar scalar) {
        return !Collections.disjoint(Scalars.symbols(scalar), domain.columns());
    }

    private static List<Symbol> union(List<Symbol> first, List<Symbol> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    static Scalar number(long value) {
        return new Scalar.Literal(value, Type.BIGINT);
    }
}
