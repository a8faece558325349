package dev.sluice.internal.profile;

import dev.sluice.internal.text.Sizes;
import dev.sluice.task.NodeStats;
import java.util.regex.Pattern;

/** One node in the plan's picture. It is HTML, as only the browser knows where a text of any script must be cut. */
record Card(NodeStats node, String name, String detail) {
    static final int WIDTH = 232;

    private static final int BARE_HEIGHT = 62;
    private static final int LINE_HEIGHT = 14;
    private static final int MAX_LINES = 3;

    /** As many words as the width holds in the detail's fixed pitch, or the start of a longer one. */
    private static final Pattern LINE = Pattern.compile(".{1,31}(?:\\s|$)|.{31}");

    /** A label is a name, and may have a detail in brackets. */
    static Card of(NodeStats node) {
        String label = node.label();
        int bracket = label.indexOf('[');
        return bracket > 0 && label.endsWith("]")
                ? new Card(node, label.substring(0, bracket), label.substring(bracket + 1, label.length() - 1))
                : new Card(node, label, "");
    }

    int height() {
        long lines = LINE.matcher(detail).results().limit(MAX_LINES).count();
        return BARE_HEIGHT + LINE_HEIGHT * (int) lines;
    }

    void write(Markup page, Heat heat) {
        page.open("a", "class", "card " + heat.styleClass(node), "href", "#" + NodeTable.anchor(node));
        page.open("div").element("b", name).element("small", "#" + node.id());
        if (node.spilledBytes() > 0) {
            page.element("mark", "spilled " + Sizes.format(node.spilledBytes()));
        }
        page.close();
        page.element("code", detail);
        // The engine's own node hands its rows to the reader, which is not counted as output.
        page.element("div", Words.count(node.id() == 0 ? node.inputRows() : node.outputRows(), "row"), "class", "rows");
        page.open("div", "class", "figures")
                .element("strong", Words.time(node.time()))
                .element("small", Words.percent(heat.share(node)))
                .element("span", Sizes.format(node.peakBytes()))
                .close();
        page.close();
    }
}
