package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.JoinKey;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Guesses how many rows a set of leaves gives once joined, which does not depend on the order. One thread. */
final class JoinSizes {
    /** No join is trusted to reject all rows, or none. */
    private static final double LEAST_UNMATCHED = 0.2;

    private final JoinGraph graph;
    private final Map<BitSet, Double> known = new HashMap<>();

    /** For each column of an equal set, how many keys it draws on. */
    private final Map<Symbol, Double> keys = new HashMap<>();

    /** By what each leaf multiplies the rows: its own count or, for a dependent one, its join's effect. */
    private final double[] factors;

    /** For two leaves that are joined on several columns, how many more rows they give than independent columns would. */
    private final double[][] corrections;

    JoinSizes(JoinGraph graph) {
        this.graph = graph;
        this.factors = new double[graph.size()];
        this.corrections = new double[graph.size()][];
        for (List<Symbol> set : graph.equalSets()) {
            double domain = set.stream()
                    .mapToDouble(member -> graph.column(member).domain())
                    .min()
                    .orElseThrow();
            set.forEach(member ->
                    keys.put(member, Math.max(domain, graph.column(member).distinct())));
        }
        for (int leaf = 0; leaf < factors.length; leaf++) {
            JoinGraph.Dependency dependency = graph.dependency(leaf);
            factors[leaf] = dependency == null ? graph.input(leaf).estimate().rows() : effect(dependency.join(), leaf);
            int later = leaf;
            corrections[leaf] = IntStream.range(0, leaf)
                    .mapToDouble(earlier -> correction(earlier, later))
                    .toArray();
        }
    }

    double rows(BitSet leaves) {
        return known.computeIfAbsent(leaves, this::estimate);
    }

    /** In logarithms, since a product of 64 tables overflows before its conditions bring it back. */
    private double estimate(BitSet leaves) {
        double rows = 0;
        for (int leaf = leaves.nextSetBit(0); leaf >= 0; leaf = leaves.nextSetBit(leaf + 1)) {
            double correction = 1;
            for (int earlier = leaves.nextSetBit(0); earlier < leaf; earlier = leaves.nextSetBit(earlier + 1)) {
                correction = Math.max(correction, corrections[leaf][earlier]);
            }
            rows += Math.log(factors[leaf] * correction);
        }
        for (List<Symbol> set : graph.equalSets()) {
            double fewest = Double.POSITIVE_INFINITY;
            for (Symbol member : set) {
                if (leaves.get(graph.leafOf(member))) {
                    rows -= Math.log(keysOf(member));
                    fewest = Math.min(fewest, keysOf(member));
                }
            }
            rows += Double.isFinite(fewest) ? Math.log(fewest) : 0;
        }
        for (JoinGraph.Edge edge : graph.edges()) {
            rows += edge.leaves().stream().allMatch(leaves::get) ? Math.log(edge.share()) : 0;
        }
        return Math.max(1, Math.min(Math.exp(rows), 1e100));
    }

    /** Columns that together are a key have no more combinations than the smaller table has rows. */
    private double correction(int first, int second) {
        double product = 1;
        double largest = 1;
        double tableRows = Double.POSITIVE_INFINITY;
        for (List<Symbol> set : graph.equalSets()) {
            List<Symbol> pair = set.stream()
                    .filter(member -> graph.leafOf(member) == first || graph.leafOf(member) == second)
                    .toList();
            if (pair.size() == 2) {
                double count = Math.max(keysOf(pair.get(0)), keysOf(pair.get(1)));
                product *= count;
                largest = Math.max(largest, count);
                tableRows = Math.min(
                        tableRows,
                        Math.min(
                                graph.column(pair.get(0)).tableRows(),
                                graph.column(pair.get(1)).tableRows()));
            }
        }
        return product / Math.max(largest, Math.min(product, tableRows));
    }

    private double effect(Join join, int leaf) {
        Estimate all = new Estimate(Double.MAX_VALUE, graph::column);
        double matches = graph.input(leaf).estimate().rows();
        double matched = 1;
        for (Scalar condition : Relations.scalars(join)) {
            JoinKey key = JoinKey.of(condition, column -> graph.leafOf(column) != leaf);
            if (key == null) {
                matches *= Selectivity.of(all, condition);
            } else {
                Estimate.Spread left = all.value(key.left());
                Estimate.Spread right = all.value(key.right());
                double count =
                        Math.max(Math.min(left.domain(), right.domain()), Math.max(left.distinct(), right.distinct()));
                matches /= count;
                matched = Math.min(matched, right.distinct() / count);
            }
        }
        return switch (join.kind()) {
            case SEMI -> Math.min(matched, 1 - LEAST_UNMATCHED);
            case ANTI -> Math.max(1 - matched, LEAST_UNMATCHED);
            case LEFT -> Math.max(1, matches);
            case INNER, FULL, MARK -> 1;
        };
    }

    private double keysOf(Symbol member) {
        return Objects.requireNonNull(keys.get(member));
    }
}
