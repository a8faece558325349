package dev.sluice.sql.internal.optimize;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the cheapest order of a graph's joins. Trying every tree takes about 3<sup>n</sup> steps for n leaves, so while
 * there are too many, the pair that gives the fewest rows is joined for good.
 */
final class JoinSearch {
    private static final int MAX_EXHAUSTIVE = 8;

    /** Small joins go first, which leaves the choices that matter most to the full search. */
    private static final Comparator<Candidate> BY_PROMISE = Comparator.comparingInt(Candidate::newCrossJoins)
            .thenComparingDouble(candidate -> candidate.joined.rows() + candidate.newCost());

    private final JoinGraph graph;
    private final JoinSizes sizes;

    private record Candidate(JoinTree one, JoinTree other, JoinTree joined) {
        int newCrossJoins() {
            return joined.crossJoins() - one.crossJoins() - other.crossJoins();
        }

        double newCost() {
            return joined.cost() - one.cost() - other.cost();
        }

        boolean overlaps(JoinTree tree) {
            return joined.leaves().intersects(tree.leaves());
        }
    }

    private JoinSearch(JoinGraph graph, JoinSizes sizes) {
        this.graph = graph;
        this.sizes = sizes;
    }

    static JoinTree best(JoinGraph graph, JoinSizes sizes) {
        List<JoinTree> leaves = IntStream.range(0, graph.size())
                .mapToObj(leaf -> JoinTree.of(graph, leaf))
                .toList();
        JoinSearch search = new JoinSearch(graph, sizes);
        return search.exhaustively(leaves.size() <= MAX_EXHAUSTIVE ? leaves : search.greedily(leaves));
    }

    private List<JoinTree> greedily(List<JoinTree> leaves) {
        List<JoinTree> trees = new ArrayList<>();
        List<Candidate> candidates = new ArrayList<>();
        leaves.forEach(leaf -> add(leaf, trees, candidates));
        while (trees.size() > MAX_EXHAUSTIVE) {
            JoinTree joined = Collections.min(candidates, BY_PROMISE).joined;
            trees.removeIf(tree -> joined.covers(tree.leaves()));
            candidates.removeIf(candidate -> candidate.overlaps(joined));
            add(joined, trees, candidates);
        }
        return trees;
    }

    private void add(JoinTree tree, List<JoinTree> trees, List<Candidate> candidates) {
        for (JoinTree other : trees) {
            JoinTree joined = JoinTree.join(other, tree, graph, sizes);
            if (joined != null) {
                candidates.add(new Candidate(other, tree, joined));
            }
        }
        trees.add(tree);
    }

    /** Finds the best tree for each subset from those of its parts. A subset is a mask of positions in {@code trees}. */
    private JoinTree exhaustively(List<JoinTree> trees) {
        @Nullable JoinTree[] best = new JoinTree[1 << trees.size()];
        for (int subset = 1; subset < best.length; subset++) {
            JoinTree cheapest = Integer.bitCount(subset) == 1 ? trees.get(Integer.numberOfTrailingZeros(subset)) : null;
            for (int part = (subset - 1) & subset; part > (subset ^ part); part = (part - 1) & subset) {
                JoinTree one = best[subset ^ part];
                JoinTree other = best[part];
                if (one != null && other != null && (cheapest == null || mayBeat(one, other, cheapest))) {
                    JoinTree joined = JoinTree.join(one, other, graph, sizes);
                    cheapest = joined != null && (cheapest == null || JoinTree.BY_COST.compare(joined, cheapest) < 0)
                            ? joined
                            : cheapest;
                }
            }
            best[subset] = cheapest;
        }
        return Objects.requireNonNull(best[best.length - 1]);
    }

    private static boolean mayBeat(JoinTree one, JoinTree other, JoinTree cheapest) {
        int crossJoins = one.crossJoins() + other.crossJoins();
        return crossJoins < cheapest.crossJoins()
                || (crossJoins == cheapest.crossJoins() && one.cost() + other.cost() < cheapest.cost());
    }
}
