package dev.sluice.sql.internal.optimize;

import dev.sluice.connector.Table;
import dev.sluice.connector.TableStatistics;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Guesses the size of each relation of one query, once, from its tables' statistics. One thread. */
final class Estimator {
    private static final double UNKNOWN_ROWS = 100_000;
    private static final double ELEMENTS_PER_LIST = 10;

    private final IdentityHashMap<Relation, Estimate> known = new IdentityHashMap<>();
    private final IdentityHashMap<Table, TableStatistics> statistics = new IdentityHashMap<>();

    /** Joins are guessed at by whoever orders them, who tells the result here. */
    void note(Relation join, Estimate estimate) {
        known.put(join, estimate);
    }

    Estimate of(Relation relation) {
        Estimate estimate = known.get(relation);
        if (estimate == null) {
            Estimate fresh = estimate(relation);
            Map<Symbol, Estimate.Spread> columns = new HashMap<>();
            estimate = new Estimate(fresh.rows(), symbol -> columns.computeIfAbsent(symbol, fresh.columns()));
            known.put(relation, estimate);
        }
        return estimate;
    }

    private Estimate estimate(Relation relation) {
        if (relation instanceof Relation.Scan scan) {
            return scan(scan);
        }
        if (relation instanceof Relation.Values values) {
            return Estimate.of(values.rows().size());
        }
        if (relation instanceof Relation.SetOperation operation) {
            return setOperation(operation);
        }
        Relation source = relation.inputs().get(0);
        Estimate input = of(source);
        if (relation instanceof Relation.Filter filter) {
            return Selectivity.after(input, filter.condition());
        }
        if (relation instanceof Relation.Extend extend) {
            return new Estimate(
                    input.rows(), symbol -> input.value(extend.columns().getOrDefault(symbol, symbol.reference())));
        }
        double rows = rows(relation, input);
        Set<Symbol> passed = new HashSet<>(source.outputs());
        return new Estimate(
                rows, symbol -> passed.contains(symbol) ? input.column(symbol) : Estimate.Spread.unknown(rows));
    }

    private static double rows(Relation step, Estimate input) {
        if (step instanceof Relation.Group group) {
            return group.sets().stream()
                    .mapToDouble(keys -> groups(keys, input))
                    .sum();
        }
        if (step instanceof Relation.Sort sort) {
            return Math.max(1, Math.min(input.rows(), (double) sort.count()));
        }
        if (step instanceof Relation.Unnest) {
            return input.rows() * ELEMENTS_PER_LIST;
        }
        return step instanceof Relation.SingleRow ? 1 : input.rows();
    }

    private static double groups(List<Symbol> keys, Estimate input) {
        double groups = 1;
        // The figures of more keys cost time, and cannot raise it past the number of rows.
        for (int i = 0; i < keys.size() && groups < input.rows(); i++) {
            groups *= input.column(keys.get(i)).distinct();
        }
        return Math.min(groups, input.rows());
    }

    private Estimate scan(Relation.Scan scan) {
        TableStatistics table = statistics.computeIfAbsent(scan.table(), CheckedStatistics::new);
        OptionalLong count = table.rowCount();
        double rows = count.isPresent() ? Math.max(1, (double) count.getAsLong()) : UNKNOWN_ROWS;
        return new Estimate(rows, symbol -> {
            String name = scan.table().rowType().name(scan.outputs().indexOf(symbol));
            double min = Positions.ofValue(table.min(name).orElse(null));
            double max = Positions.ofValue(table.max(name).orElse(null));
            OptionalLong counted = table.distinctCount(name);
            boolean bounded = (symbol.type().isInteger() || symbol.type().equals(Type.DATE)) && max >= min;
            double distinct =
                    Math.min(counted.isPresent() ? (double) counted.getAsLong() : rows, bounded ? max - min + 1 : rows);
            distinct = Math.max(1, Math.min(distinct, rows));
            return new Estimate.Spread(distinct, distinct, counted.isPresent() || bounded, rows, min, max);
        });
    }

    /** The columns are taken to be like those of the largest input. */
    private Estimate setOperation(Relation.SetOperation operation) {
        List<Estimate> inputs = operation.inputs().stream().map(this::of).toList();
        Estimate largest = Collections.max(inputs, Comparator.comparingDouble(Estimate::rows));
        List<Symbol> columns = operation.columns().get(inputs.indexOf(largest));
        double rows = switch (operation.kind()) {
            case UNION -> inputs.stream().mapToDouble(Estimate::rows).sum();
            case INTERSECT -> inputs.stream().mapToDouble(Estimate::rows).min().orElseThrow();
            case EXCEPT -> inputs.get(0).rows();
        };
        return new Estimate(
                rows, symbol -> largest.column(columns.get(operation.outputs().indexOf(symbol))));
    }
}
