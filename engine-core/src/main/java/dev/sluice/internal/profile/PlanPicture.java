package dev.sluice.internal.profile;

import dev.sluice.internal.profile.PlanLayout.Cell;
import dev.sluice.task.NodeStats;
import java.util.Arrays;
import java.util.List;

/** Draws a plan as cards, with rows flowing upward along edges whose width grows with their number. */
final class PlanPicture {
    private static final int COLUMN_GAP = 12;
    private static final int ROW_GAP = 20;

    /** Where an edge meets a card, from the card's side. */
    private static final int PORT = 26;

    private final Markup page;
    private final List<NodeStats> nodes;
    private final Heat heat;
    private final List<Cell> cells;
    private final long mostRows;

    /** By row. A row's cards are all as tall as its tallest. */
    private final int[] heights = new int[PlanLayout.MAX_NODES];

    PlanPicture(Markup page, List<NodeStats> nodes, Heat heat) {
        this.page = page;
        this.nodes = nodes;
        this.heat = heat;
        this.cells = PlanLayout.of(nodes.get(0));
        this.mostRows = nodes.stream().mapToLong(NodeStats::outputRows).reduce(1, Math::max);
        for (Cell cell : cells) {
            int height = Card.of(cell.node()).height();
            heights[cell.row()] = Math.max(heights[cell.row()], height);
        }
    }

    void write() {
        page.open("section", "id", "plan").element("h2", "Plan");
        if (cells.size() < nodes.size()) {
            String note =
                    "The " + cells.size() + " of " + Words.count(nodes.size(), "node") + " that are nearest the root.";
            page.element("p", note, "class", "note");
        }
        int width = cells.stream().mapToInt(PlanPicture::left).reduce(0, Math::max) + Card.WIDTH;
        int height = cells.stream().mapToInt(this::bottom).reduce(0, Math::max) + ROW_GAP;
        page.open("div", "class", "scroll").open("svg", "width", width, "height", height);
        cells.forEach(this::writeEdges);
        cells.forEach(this::writeCard);
        page.close().close().close();
    }

    private void writeEdges(Cell cell) {
        for (Cell source : cell.sources()) {
            String bend = source.column() == cell.column()
                    ? ""
                    : "v-2q0 -8 -8 -8H" + (left(cell) + Card.WIDTH - PORT + 8) + "q-8 0 -8 -8";
            String path = "M" + (left(source) + PORT) + " " + top(source) + bend + "V" + bottom(cell);
            long thickness = 1 + Math.round(8 * Math.sqrt((double) source.node().outputRows() / mostRows));
            page.empty("path", "class", "edge", "d", path, "stroke-width", thickness);
        }
        int hidden = cell.node().sources().size() - cell.sources().size();
        if (hidden > 0) {
            String text = Words.count(hidden, "source") + " not drawn";
            page.element("text", text, "x", left(cell) + PORT + 12, "y", bottom(cell) + 14);
        }
    }

    private void writeCard(Cell cell) {
        page.open("foreignObject", "x", left(cell), "y", top(cell), "width", Card.WIDTH, "height", heights[cell.row()]);
        Card.of(cell.node()).write(page, heat);
        page.close();
    }

    private static int left(Cell cell) {
        return cell.column() * (Card.WIDTH + COLUMN_GAP);
    }

    private int top(Cell cell) {
        return Arrays.stream(heights, 0, cell.row()).sum() + cell.row() * ROW_GAP;
    }

    private int bottom(Cell cell) {
        return top(cell) + heights[cell.row()];
    }
}
