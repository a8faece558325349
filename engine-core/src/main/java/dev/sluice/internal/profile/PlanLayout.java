package dev.sluice.internal.profile;

import dev.sluice.task.NodeStats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Places the nodes nearest to a plan's root on a grid. Of a node's sources, the one that gave most rows lies straight
 * below it. Each other starts a chain of its own, to the right of all that is in that chain's rows, so no edges cross.
 */
final class PlanLayout {
    static final int MAX_NODES = 200;

    /** {@code sources} lacks those that are past the limit. */
    record Cell(NodeStats node, int column, int row, List<Cell> sources) {}

    private final Set<Integer> shownIds = new HashSet<>();
    private final int[] firstFreeColumns = new int[MAX_NODES];
    private final List<Cell> cells = new ArrayList<>();

    private PlanLayout() {}

    /** Each cell comes after those of its sources. */
    static List<Cell> of(NodeStats root) {
        List<NodeStats> nearest = new ArrayList<>(List.of(root));
        for (int i = 0; i < nearest.size() && nearest.size() < MAX_NODES; i++) {
            nearest.addAll(nearest.get(i).sources());
        }
        PlanLayout layout = new PlanLayout();
        nearest.stream().limit(MAX_NODES).forEach(node -> layout.shownIds.add(node.id()));
        layout.place(root, 0, 0);
        return layout.cells;
    }

    private Cell place(NodeStats node, int column, int row) {
        firstFreeColumns[row] = column + 1;
        List<Cell> sources = new ArrayList<>();
        for (NodeStats source : shownSources(node)) {
            sources.add(place(source, sources.isEmpty() ? column : columnForChain(source, row + 1), row + 1));
        }
        Cell cell = new Cell(node, column, row, sources);
        cells.add(cell);
        return cell;
    }

    private int columnForChain(NodeStats top, int row) {
        List<NodeStats> sources = shownSources(top);
        return Math.max(firstFreeColumns[row], sources.isEmpty() ? 0 : columnForChain(sources.get(0), row + 1));
    }

    private List<NodeStats> shownSources(NodeStats node) {
        return node.sources().stream()
                .filter(source -> shownIds.contains(source.id()))
                .sorted(Comparator.comparingLong(NodeStats::outputRows).reversed())
                .toList();
    }
}
