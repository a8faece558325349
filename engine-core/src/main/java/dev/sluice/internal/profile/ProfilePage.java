package dev.sluice.internal.profile;

import dev.sluice.internal.text.Sizes;
import dev.sluice.task.NodeStats;
import dev.sluice.task.TaskStats;
import java.util.List;
import java.util.Locale;

/** Shows a task to a person: its plan with each node's rows, time and memory, and what each driver did when. */
public final class ProfilePage {
    private ProfilePage() {}

    public static String of(TaskStats task) {
        Markup page = new Markup().open("html", "lang", "en");
        writeHead(page, task);
        page.open("body");
        writeSummary(page, task);
        List<NodeStats> nodes = task.nodes();
        if (nodes.isEmpty()) {
            page.element("p", "The task has not started, so it has no plan to show.", "class", "note");
        } else {
            Heat heat = new Heat(nodes);
            NodeTable table = new NodeTable(page, nodes, heat);
            page.open("main");
            new PlanPicture(page, nodes, heat).write();
            page.open("aside");
            table.writeHottest();
            new TimelinePicture(page, task).write();
            page.close().close();
            table.writeAll();
        }
        return page.close().close().toString();
    }

    private static void writeHead(Markup page, TaskStats task) {
        String policy =
                "default-src 'none'; base-uri 'none'; form-action 'none'; style-src '" + Stylesheet.hash() + "'";
        page.open("head")
                .empty("meta", "charset", "utf-8")
                .empty("meta", "http-equiv", "Content-Security-Policy", "content", policy)
                .empty("meta", "name", "viewport", "content", "width=device-width")
                .element("title", Words.shortened(("Sluice profile " + task.label()).strip(), 80))
                .stylesheet()
                .close();
    }

    private static void writeSummary(Markup page, TaskStats task) {
        String state = task.state().name().toLowerCase(Locale.ROOT);
        page.open("header");
        page.open("h1").text("Sluice profile").element("span", state, "class", "state " + state);
        task.errorCode().ifPresent(code -> page.element("code", code.name()));
        page.close();
        page.open("dl");
        writeFigure(page, "wall time", Words.time(task.wallTime()));
        writeFigure(page, "on threads", Words.time(Activity.RUNNING.timeOf(task.drivers())));
        writeFigure(page, "peak memory", Sizes.format(task.peakBytes()));
        writeFigure(page, "spilled", Sizes.format(task.spilledBytes()));
        writeFigure(page, "drivers", Words.number(task.drivers().size()));
        page.close().close();
        if (!task.label().isEmpty()) {
            page.element("pre", task.label(), "id", "label");
        }
    }

    private static void writeFigure(Markup page, String name, String value) {
        page.open("div").element("dt", name).element("dd", value).close();
    }
}
