package dev.sluice.sql.internal.subquery;

import static dev.sluice.sql.internal.algebra.Relations.concat;

import dev.sluice.sql.internal.algebra.AggregateCall;
import dev.sluice.sql.internal.algebra.Ordering;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.WindowCall;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says whether two runs of a relation are sure to give the same rows, as far as some of their columns go. */
final class Repeatability {
    private static final Set<String> EXACT_AGGREGATES = Set.of(
            "count",
            "min",
            "max",
            "bool_and",
            "bool_or",
            "grouping",
            "median",
            "percentile_cont",
            "percentile_disc",
            "approx_count_distinct");
    private static final Set<String> SAME_FOR_PEERS = Set.of("rank", "dense_rank", "percent_rank", "cume_dist");

    private Repeatability() {}

    static boolean holds(Relation relation, Set<Symbol> wanted) {
        Set<Symbol> read = new HashSet<>(wanted);
        read.retainAll(new HashSet<>(relation.outputs()));
        if (!stepHolds(relation, read)) {
            return false;
        }
        for (Relation input : relation.inputs()) {
            if (!holds(input, read)) {
                return false;
            }
        }
        return true;
    }

    /** Adds to {@code read} the columns that decide those in it. */
    private static boolean stepHolds(Relation step, Set<Symbol> read) {
        if (step instanceof Relation.Extend extend) {
            return note(wanted(extend.columns(), read), read);
        }
        if (step instanceof Relation.Group group) {
            read.addAll(group.keys());
            return wanted(group.calls(), read).stream().allMatch(call -> isExact(call) && note(call, read));
        }
        if (step instanceof Relation.Window window) {
            return windowHolds(window, read);
        }
        if (step instanceof Relation.Sort sort && (sort.offset() > 0 || sort.count() != Relation.Sort.ALL)) {
            List<Symbol> keys = symbols(sort.order());
            read.addAll(keys);
            return keys.containsAll(read);
        }
        if (step instanceof Relation.SetOperation operation) {
            operation.columns().forEach(read::addAll);
        } else if (step instanceof Relation.Unnest unnest) {
            read.add(unnest.list());
        }
        return note(Relations.scalars(step), read);
    }

    /** Where the order of peers matters, they must be alike in all that is read. */
    private static boolean windowHolds(Relation.Window window, Set<Symbol> read) {
        List<WindowCall> calls = wanted(window.calls(), read);
        if (calls.isEmpty()) {
            return true;
        }
        List<Symbol> keys = concat(window.partition(), symbols(window.order()));
        read.addAll(keys);
        read.removeAll(window.calls().keySet());
        boolean ignoresTies = calls.stream()
                .allMatch(call -> call.aggregates()
                        ? !call.frame().countsRows()
                        : SAME_FOR_PEERS.contains(call.function().function()));
        return calls.stream()
                        .allMatch(
                                call -> (!call.aggregates() || isExact(call.function())) && note(call.function(), read))
                && (ignoresTies || keys.containsAll(read));
    }

    /** Whether the order of rows leaves no trace in the result, not even in its rounding. */
    private static boolean isExact(AggregateCall call) {
        boolean adds = call.function().equals("sum") || call.function().equals("avg");
        return call.definition() == null
                && (adds
                        ? !call.arguments().get(0).type().isFloatingPoint()
                        : EXACT_AGGREGATES.contains(call.function()));
    }

    private static boolean note(AggregateCall call, Set<Symbol> read) {
        return note(call.arguments(), read) && (call.filter() == null || note(List.of(call.filter()), read));
    }

    private static boolean note(List<Scalar> scalars, Set<Symbol> read) {
        scalars.forEach(scalar -> read.addAll(Scalars.symbols(scalar)));
        return scalars.stream().allMatch(Scalars::isDeterministic);
    }

    private static <T> List<T> wanted(Map<Symbol, T> columns, Set<Symbol> read) {
        return columns.entrySet().stream()
                .filter(column -> read.contains(column.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static List<Symbol> symbols(List<Ordering> order) {
        return order.stream().map(Ordering::symbol).toList();
    }
}
