package dev.sluice.sql.internal.optimize;

import static dev.sluice.sql.internal.algebra.Scalars.isCall;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of joins taken apart into leaves, numbered from 0, and the conditions among them, so that it can be put together in
 * any order.
 *
 * <p>The right input of a left, semi, anti or mark join is a <em>dependent</em> leaf. It keeps that join's kind and conditions,
 * and can be joined only as a whole, to a tree that has the leaves which those conditions name.
 */
final class JoinGraph {
    /** A planned input, and about how many bytes a row of it takes in a join. */
    record Input(Relation relation, Estimate estimate, int width) {}

    /** A condition, and the leaves that it names. Its share leaves out what their own filters have taken already. */
    record Edge(Scalar condition, BitSet leaves, double share) {}

    /** A dependent leaf's join, and the other leaves that it needs. */
    record Dependency(Join join, BitSet needs) {}

    private final List<Input> inputs = new ArrayList<>();
    private final Map<Integer, Dependency> dependencies = new HashMap<>();
    private final Map<Symbol, Integer> leafOf = new HashMap<>();
    private final List<Edge> edges = new ArrayList<>();
    private final List<List<Symbol>> equalSets = new ArrayList<>();

    /** Conditions on one leaf that could not go down to it. They wait for all joins, which may drop the rows that they fail for. */
    private final List<Scalar> last = new ArrayList<>();

    private JoinGraph() {}

    /** Whether a relation is the top of a stretch of joins. */
    static boolean takesIn(Relation relation) {
        if (relation instanceof Relation.Filter filter) {
            return Scalars.isDeterministic(filter.condition()) && takesIn(filter.input());
        }
        return relation instanceof Join join
                && join.kind() != Join.Kind.FULL
                && Relations.scalars(join).stream().allMatch(Scalars::isDeterministic);
    }

    static JoinGraph of(Relation top, Function<Relation, Input> planner) {
        JoinGraph graph = new JoinGraph();
        List<Relation> leaves = new ArrayList<>();
        List<Scalar> conditions = new ArrayList<>();
        graph.takeApart(top, leaves, conditions);
        Map<Scalar, List<Scalar>> implied = new HashMap<>();
        for (Relation leaf : leaves) {
            boolean independent = graph.dependency(graph.inputs.size()) == null;
            graph.inputs.add(planner.apply(independent ? withImplied(leaf, conditions, implied) : leaf));
        }
        graph.connect(conditions, implied);
        return graph;
    }

    int size() {
        return inputs.size();
    }

    Input input(int leaf) {
        return inputs.get(leaf);
    }

    @Nullable
    Dependency dependency(int leaf) {
        return dependencies.get(leaf);
    }

    /** Every condition but the equalities of {@link #equalSets}. */
    List<Edge> edges() {
        return edges;
    }

    /** Sets of equal columns, with at most one from each leaf. Any two of a set can be a join's key. */
    List<List<Symbol>> equalSets() {
        return equalSets;
    }

    int leafOf(Symbol column) {
        return Objects.requireNonNull(leafOf.get(column));
    }

    Estimate.Spread column(Symbol column) {
        Dependency dependency = dependency(leafOf(column));
        return dependency != null && column.equals(dependency.join.mark())
                ? Estimate.Spread.unknown(2)
                : input(leafOf(column)).estimate.column(column);
    }

    Relation toRelation(JoinTree tree) {
        return Relations.filter(join(tree), last);
    }

    private void takeApart(Relation relation, List<Relation> leaves, List<Scalar> conditions) {
        if (!takesIn(relation)) {
            addLeaf(relation, leaves);
        } else if (relation instanceof Relation.Filter filter) {
            takeApart(filter.input(), leaves, conditions);
            conditions.addAll(Scalars.conjuncts(filter.condition()));
        } else if (relation instanceof Join join && join.kind() == Join.Kind.INNER) {
            takeApart(join.left(), leaves, conditions);
            takeApart(join.right(), leaves, conditions);
            conditions.addAll(join.conditions());
        } else if (relation instanceof Join join) {
            takeApart(join.left(), leaves, conditions);
            int leaf = addLeaf(join.right(), leaves);
            if (join.mark() != null) {
                leafOf.put(join.mark(), leaf);
            }
            BitSet needs = leavesOf(Scalars.and(Relations.scalars(join)));
            needs.clear(leaf);
            dependencies.put(leaf, new Dependency(join, needs));
        }
    }

    private int addLeaf(Relation relation, List<Relation> leaves) {
        relation.outputs().forEach(column -> leafOf.put(column, leaves.size()));
        leaves.add(relation);
        return leaves.size() - 1;
    }

    /** Filters a leaf by what ORs across leaves demand of it alone, and notes that under each. */
    private static Relation withImplied(Relation leaf, List<Scalar> conditions, Map<Scalar, List<Scalar>> implied) {
        Set<Symbol> columns = new HashSet<>(leaf.outputs());
        List<Scalar> filters = new ArrayList<>();
        for (Scalar condition : conditions) {
            if (isCall(condition, "or")) {
                List<Scalar> own = Conditions.normalize(Conditions.impliedFor(columns, condition));
                implied.computeIfAbsent(condition, absent -> new ArrayList<>()).addAll(own);
                filters.addAll(own);
            }
        }
        return filters.isEmpty() ? leaf : FilterPushdown.push(leaf, filters);
    }

    private void connect(List<Scalar> conditions, Map<Scalar, List<Scalar>> implied) {
        Estimate all = new Estimate(Double.MAX_VALUE, this::column);
        List<Scalar> equalities = new ArrayList<>();
        for (Scalar condition : conditions) {
            BitSet leaves = leavesOf(condition);
            boolean independent = leaves.stream().noneMatch(dependencies::containsKey);
            if (leaves.cardinality() < 2 && (independent || !Movement.isFree(condition))) {
                last.add(condition);
            } else if (independent
                    && !Conditions.equalColumns(condition).isEmpty()
                    && joinsNewLeaves(equalities, condition)) {
                equalities.add(condition);
            } else {
                double taken = Selectivity.of(all, Scalars.and(implied.getOrDefault(condition, List.of())));
                edges.add(new Edge(condition, leaves, Math.min(1, Selectivity.of(all, condition) / taken)));
            }
        }
        equalSets.addAll(new EqualColumns(equalities).all());
    }

    /** Whether an equality leaves each set with at most one column of a leaf. */
    private boolean joinsNewLeaves(List<Scalar> equalities, Scalar condition) {
        List<Symbol> set = new EqualColumns(Relations.concat(equalities, List.of(condition)))
                .of(Conditions.equalColumns(condition).get(0));
        return set.stream().map(this::leafOf).distinct().count() == set.size();
    }

    private BitSet leavesOf(Scalar condition) {
        BitSet leaves = new BitSet();
        Scalars.symbols(condition).forEach(column -> leaves.set(leafOf(column)));
        return leaves;
    }

    private Relation join(JoinTree tree) {
        JoinTree left = tree.left();
        JoinTree right = tree.right();
        if (left == null || right == null) {
            return input(tree.leaves().nextSetBit(0)).relation;
        }
        List<Scalar> conditions = conditionsBetween(left, right);
        Dependency dependency = right.dependency(this);
        if (dependency == null) {
            return new Join(Join.Kind.INNER, join(left), join(right), conditions, null, null, tree.buildsLeft());
        }
        Join own = dependency.join;
        return Relations.filter(
                new Join(
                        own.kind(),
                        join(left),
                        join(right),
                        own.conditions(),
                        own.unknown(),
                        own.mark(),
                        tree.buildsLeft()),
                conditions);
    }

    /** The conditions that can first be tested once two trees are joined. */
    List<Scalar> conditionsBetween(JoinTree left, JoinTree right) {
        List<Scalar> conditions = new ArrayList<>();
        for (List<Symbol> set : equalSets) {
            Symbol ofLeft = widestSource(set, left.leaves());
            Symbol ofRight = ofLeft == null ? null : widestSource(set, right.leaves());
            if (ofLeft != null && ofRight != null) {
                conditions.add(
                        new Scalar.Call("eq", null, List.of(ofLeft.reference(), ofRight.reference()), Type.BOOLEAN));
            }
        }
        for (Edge edge : edges) {
            boolean testedBelow =
                    left.covers(edge.leaves) || (right.covers(edge.leaves) && right.dependency(this) == null);
            if (!testedBelow
                    && edge.leaves.stream()
                            .allMatch(leaf ->
                                    left.leaves().get(leaf) || right.leaves().get(leaf))) {
                conditions.add(edge.condition);
            }
        }
        return conditions;
    }

    /** The member from the largest of these leaves, whose scan gains most from the join's filter; null if they have none. */
    private @Nullable Symbol widestSource(List<Symbol> set, BitSet leaves) {
        Symbol best = null;
        for (Symbol member : set) {
            if (leaves.get(leafOf(member))
                    && (best == null
                            || input(leafOf(member)).estimate.rows()
                                    > input(leafOf(best)).estimate.rows())) {
                best = member;
            }
        }
        return best;
    }
}
