package dev.sluice.internal.profile;

import dev.sluice.internal.profile.PlanLayout.Cell;
import dev.sluice.internal.text.Sizes;
import dev.sluice.task.NodeStats;
import java.util.List;

/** Draws a plan as cards, with rows flowing upward along edges whose width grows with their number. */
final class PlanPicture {
    private static final int WIDTH = 232;
    private static final int HEIGHT = 62;
    private static final int COLUMN_GAP = 16;
    private static final int ROW_GAP = 26;
    private static final int MARGIN = 2;

    /** Where an edge meets a card, from the card's left. */
    private static final int PORT = 26;

    private final Markup page;
    private final List<NodeStats> nodes;
    private final Heat heat;
    private final long mostRows;

    PlanPicture(Markup page, List<NodeStats> nodes, Heat heat) {
        this.page = page;
        this.nodes = nodes;
        this.heat = heat;
        this.mostRows = nodes.stream().mapToLong(NodeStats::outputRows).reduce(1, Math::max);
    }

    void write() {
        List<Cell> cells = PlanLayout.of(nodes.get(0));
        page.open("section", "id", "plan").element("h2", "Plan");
        if (cells.size() < nodes.size()) {
            page.element(
                    "p",
                    "The " + cells.size() + " of " + Words.count(nodes.size(), "node") + " that are nearest the root.",
                    "class",
                    "note");
        }
        int width = cells.stream().mapToInt(PlanPicture::left).reduce(0, Math::max) + WIDTH + MARGIN;
        int height = cells.stream().mapToInt(PlanPicture::top).reduce(0, Math::max) + HEIGHT + ROW_GAP;
        page.open("div", "class", "scroll").open("svg", "width", width, "height", height);
        cells.forEach(this::writeEdges);
        cells.forEach(this::writeCard);
        page.close().close().close();
    }

    private void writeEdges(Cell cell) {
        int bottom = top(cell) + HEIGHT;
        for (Cell source : cell.sources()) {
            long rows = source.node().outputRows();
            int x = left(source) + PORT;
            String path = source.column() == cell.column()
                    ? "M" + x + " " + top(source) + "V" + bottom
                    : "M" + x + " " + top(source) + "v-5q0 -8 -8 -8H" + (left(cell) + WIDTH - PORT + 8) + "q-8 0 -8 -8V"
                            + bottom;
            long thickness = 1 + Math.round(8 * Math.sqrt((double) rows / mostRows));
            page.empty("path", "class", "edge", "d", path, "stroke-width", thickness);
            page.element("text", Words.count(rows, "row"), "x", x + 11, "y", top(source) - 8);
        }
        int hidden = cell.node().sources().size() - cell.sources().size();
        if (hidden > 0) {
            String text = Words.count(hidden, "source") + " not drawn";
            page.element("text", text, "class", "cut", "x", left(cell) + WIDTH, "y", bottom + 13);
        }
    }

    /** The card is HTML, as only the browser knows where a text of any script must be cut. */
    private void writeCard(Cell cell) {
        NodeStats node = cell.node();
        String label = node.label();
        int bracket = label.indexOf('[');
        boolean hasDetail = bracket > 0 && label.endsWith("]");

        page.open("foreignObject", "x", left(cell), "y", top(cell), "width", WIDTH, "height", HEIGHT);
        page.open("a", "class", "card " + heat.styleClass(node), "href", "#" + NodeTable.anchor(node));
        page.open("div")
                .element("b", hasDetail ? label.substring(0, bracket) : label)
                .element("small", "#" + node.id());
        if (node.spilledBytes() > 0) {
            page.element("mark", "spilled " + Sizes.format(node.spilledBytes()));
        }
        page.close();
        page.element("code", hasDetail ? label.substring(bracket + 1, label.length() - 1) : "");
        page.open("div", "class", "figures")
                .element("strong", Words.time(node.time()))
                .element("small", Words.percent(heat.share(node)))
                .element("span", Sizes.format(node.peakBytes()))
                .close();
        page.close().close();
    }

    private static int left(Cell cell) {
        return MARGIN + cell.column() * (WIDTH + COLUMN_GAP);
    }

    private static int top(Cell cell) {
        return MARGIN + cell.row() * (HEIGHT + ROW_GAP);
    }
}
