package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Moves each condition as near to the scans as it may go. Conditions keep their order, as one may guard the next. */
final class FilterPushdown {
    private FilterPushdown() {}

    /** Conditions parted into those that go below a step and those that stay above it. */
    private record Parted(List<Scalar> below, List<Scalar> above) {
        /** One that can fail passes no condition that stays. */
        static Parted of(List<Scalar> conditions, Predicate<Scalar> passes) {
            Parted parted = new Parted(new ArrayList<>(), new ArrayList<>());
            for (Scalar condition : conditions) {
                boolean mayMove =
                        parted.above.isEmpty() ? Scalars.isDeterministic(condition) : Movement.isFree(condition);
                (mayMove && passes.test(condition) ? parted.below : parted.above).add(condition);
            }
            return parted;
        }
    }

    /** The rows of a relation that meet some {@linkplain Conditions#normalize normal} conditions. */
    static Relation push(Relation relation, List<Scalar> conditions) {
        if (conditions.contains(Scalars.FALSE)) {
            return new Relation.Values(relation.outputs(), List.of());
        }
        if (relation instanceof Relation.Filter filter) {
            return push(filter.input(), Relations.concat(Conditions.normalize(filter.condition()), conditions));
        }
        if (relation instanceof Join join) {
            return JoinPushdown.push(join, conditions);
        }
        if (relation instanceof Relation.Extend extend) {
            return throughExtend(extend, conditions);
        }
        if (relation instanceof Relation.SetOperation operation) {
            return throughSetOperation(operation, conditions);
        }
        Set<Symbol> passing = passingColumns(relation);
        Parted parted = Parted.of(conditions, condition -> {
            Set<Symbol> used = Scalars.symbols(condition);
            return !used.isEmpty() && passing.containsAll(used);
        });
        return Relations.filter(Relations.mapInputs(relation, input -> push(input, parted.below)), parted.above);
    }

    /** The columns on which a condition gives the same rows before this step as after it. */
    private static Set<Symbol> passingColumns(Relation relation) {
        Set<Symbol> columns = new HashSet<>();
        if (relation instanceof Relation.Group group) {
            columns.addAll(group.keys());
            group.sets().forEach(columns::retainAll);
        } else if (relation instanceof Relation.Window window) {
            columns.addAll(window.partition());
        } else if (relation instanceof Relation.Sort sort && sort.offset() == 0 && sort.count() == Relation.Sort.ALL) {
            columns.addAll(sort.outputs());
        }
        return columns;
    }

    /** A computed column is put into a condition only where that repeats no work. */
    private static Relation throughExtend(Relation.Extend extend, List<Scalar> conditions) {
        Parted parted = Parted.of(
                conditions,
                condition -> Scalars.symbols(condition).stream()
                        .map(extend.columns()::get)
                        .allMatch(value ->
                                value == null || (value.arguments().isEmpty() && Scalars.isDeterministic(value))));
        Relation input = push(extend.input(), substitute(parted.below, extend.columns()));
        return Relations.filter(new Relation.Extend(input, extend.columns()), parted.above);
    }

    private static Relation throughSetOperation(Relation.SetOperation operation, List<Scalar> conditions) {
        boolean keepsAll = operation.kind() == Relation.SetOperation.Kind.UNION;
        Parted parted = Parted.of(conditions, condition -> keepsAll || Movement.isFree(condition));
        List<Relation> inputs = new ArrayList<>();
        for (List<Symbol> columns : operation.columns()) {
            Map<Symbol, Scalar> own = new HashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                own.put(operation.outputs().get(i), columns.get(i).reference());
            }
            inputs.add(push(operation.inputs().get(inputs.size()), substitute(parted.below, own)));
        }
        return Relations.filter(operation.with(inputs, scalar -> scalar), parted.above);
    }

    private static List<Scalar> substitute(List<Scalar> conditions, Map<Symbol, Scalar> values) {
        return Conditions.normalize(Scalars.substitute(Scalars.and(conditions), values));
    }
}
