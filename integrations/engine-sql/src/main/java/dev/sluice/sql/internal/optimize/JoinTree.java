package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.JoinKey;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way to join some leaves of a graph, and what it costs, in units of about one row's lookup. A dependent leaf is always
 * on the right.
 *
 * @param crossJoins how many of its joins have no condition, which counts before any cost
 * @param width about how many bytes a row takes
 */
record JoinTree(
        BitSet leaves,
        @Nullable JoinTree left,
        @Nullable JoinTree right,
        boolean buildsLeft,
        double rows,
        int width,
        int crossJoins,
        double cost) {
    static final Comparator<JoinTree> BY_COST =
            Comparator.comparingInt(JoinTree::crossJoins).thenComparingDouble(JoinTree::cost);

    private static final double BUILD_ROW = 2;
    private static final double BUILD_BYTE = 1.0 / 16;

    /** Where the build side's keys filter the probe side's scans, most probe rows never get as far as a lookup. */
    private static final double FILTERED_PROBE_ROW = 0.25;

    static JoinTree of(JoinGraph graph, int leaf) {
        BitSet leaves = new BitSet();
        leaves.set(leaf);
        JoinGraph.Input input = graph.input(leaf);
        return new JoinTree(leaves, null, null, false, input.estimate().rows(), input.width(), 0, 0);
    }

    static boolean canBuildLeft(Join join) {
        return join.unknown() == null && join.kind() != Join.Kind.MARK;
    }

    /** The cheaper way to join two trees; null if a dependent leaf does not allow it. */
    static @Nullable JoinTree join(JoinTree one, JoinTree other, JoinGraph graph, JoinSizes sizes) {
        if (one.dependency(graph) != null) {
            return other.dependency(graph) != null ? null : join(other, one, graph, sizes);
        }
        JoinGraph.Dependency dependency = other.dependency(graph);
        if (dependency != null && !one.covers(dependency.needs())) {
            return null;
        }
        BitSet leaves = (BitSet) one.leaves.clone();
        leaves.or(other.leaves);
        double rows = sizes.rows(leaves);

        Join.Kind kind =
                dependency == null ? Join.Kind.INNER : dependency.join().kind();
        List<Scalar> conditions =
                dependency == null ? graph.conditionsBetween(one, other) : Relations.scalars(dependency.join());
        boolean hashes = conditions.stream()
                .anyMatch(condition -> JoinKey.of(condition, column -> one.leaves.get(graph.leafOf(column))) != null);
        boolean filtersLeft = kind == Join.Kind.INNER || kind == Join.Kind.SEMI;
        double buildingRight = other.buildCost() + one.rows * (filtersLeft ? FILTERED_PROBE_ROW : 1);
        double buildingLeft = one.buildCost() + other.rows * FILTERED_PROBE_ROW;
        boolean buildsLeft = buildingLeft < buildingRight && (dependency == null || canBuildLeft(dependency.join()));
        double own = (buildsLeft ? buildingLeft : buildingRight) + (hashes ? rows : one.rows * other.rows);

        boolean keepsRight = kind == Join.Kind.INNER || kind == Join.Kind.LEFT;
        boolean crosses = dependency == null && conditions.isEmpty();
        return new JoinTree(
                leaves,
                one,
                other,
                buildsLeft,
                rows,
                one.width + (keepsRight ? other.width : 0),
                one.crossJoins + other.crossJoins + (crosses ? 1 : 0),
                one.cost + other.cost + own);
    }

    /** Null unless this is a dependent leaf that is not joined yet. */
    JoinGraph.@Nullable Dependency dependency(JoinGraph graph) {
        return left == null ? graph.dependency(leaves.nextSetBit(0)) : null;
    }

    boolean covers(BitSet others) {
        for (int leaf = others.nextSetBit(0); leaf >= 0; leaf = others.nextSetBit(leaf + 1)) {
            if (!leaves.get(leaf)) {
                return false;
            }
        }
        return true;
    }

    private double buildCost() {
        return rows * (BUILD_ROW + width * BUILD_BYTE);
    }
}
