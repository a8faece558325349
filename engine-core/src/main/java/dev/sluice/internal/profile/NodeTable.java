package dev.sluice.internal.profile;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.text.Sizes;
import dev.sluice.task.NodeStats;
import dev.sluice.task.OperatorStats;
import dev.sluice.task.WorkStats;
import java.util.Comparator;
import java.util.List;

/** Lists nodes by their time: the first few as bars, and the rest too with all their figures. */
final class NodeTable {
    private static final int MAX_BARS = 5;
    private static final int MAX_NODES = 2_000;
    private static final List<String> HEADINGS =
            List.of("Node", "Time", "Share", "Blocked", "Rows in", "Rows out", "Peak memory", "Spilled", "Drivers");

    private final Markup page;
    private final List<NodeStats> byTime;
    private final Heat heat;

    NodeTable(Markup page, List<NodeStats> nodes, Heat heat) {
        this.page = page;
        this.byTime = nodes.stream()
                .sorted(Comparator.comparing(NodeStats::time).reversed())
                .toList();
        this.heat = heat;
    }

    static String anchor(NodeStats node) {
        return "node-" + node.id();
    }

    void writeHottest() {
        page.open("section", "id", "hottest").element("h2", "Most time");
        for (NodeStats node : byTime.subList(0, Math.min(MAX_BARS, byTime.size()))) {
            String share = Words.percent(heat.share(node));
            page.open("a", "class", heat.styleClass(node), "href", "#" + anchor(node))
                    .element("span", "#" + node.id() + " " + node.label())
                    .open("svg")
                    .empty("rect", "width", share, "height", "100%")
                    .close()
                    .element("strong", Words.time(node.time()))
                    .element("small", share)
                    .close();
        }
        page.close();
    }

    void writeAll() {
        page.open("section", "id", "nodes").element("h2", "Nodes");
        if (byTime.size() > MAX_NODES) {
            String note = "The " + Words.number(MAX_NODES) + " of " + Words.count(byTime.size(), "node")
                    + " that took most time.";
            page.element("p", note, "class", "note");
        }
        page.open("div", "class", "scroll").open("table").open("thead").open("tr");
        HEADINGS.forEach(heading -> page.element("th", heading));
        page.close().close();
        byTime.stream().limit(MAX_NODES).forEach(this::writeNode);
        page.close().close().close();
    }

    private void writeNode(NodeStats node) {
        page.open("tbody", "id", anchor(node), "class", heat.styleClass(node));
        boolean listsOperators = node.operators().size() > 1;
        writeRow("#" + node.id() + " " + node.label(), listsOperators ? "" : counters(node), node);
        if (listsOperators) {
            for (OperatorStats operator : node.operators()) {
                writeRow(operator.name(), counters(operator), operator);
            }
        }
        page.close();
    }

    private void writeRow(String title, String counters, WorkStats work) {
        page.open("tr");
        page.open("td").element("span", title).element("small", counters).close();
        page.element("td", Words.time(work.time()))
                .element("td", Words.percent(heat.share(work)))
                .element("td", work.blockedTime().isZero() ? "" : Words.time(work.blockedTime()))
                .element("td", Words.number(work.inputRows()))
                .element("td", Words.number(work.outputRows()))
                .element("td", Sizes.format(work.peakBytes()))
                .element("td", work.spilledBytes() == 0 ? "" : Sizes.format(work.spilledBytes()))
                .element("td", Words.number(work.driverCount()));
        page.close();
    }

    private static String counters(WorkStats work) {
        return work.counters().entrySet().stream()
                .map(counter -> counter.getKey() + " " + Words.number(counter.getValue()))
                .collect(joining(" · "));
    }
}
