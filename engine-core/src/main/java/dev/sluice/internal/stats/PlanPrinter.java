package dev.sluice.internal.stats;

import dev.sluice.internal.text.Sizes;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import dev.sluice.task.NodeStats;
import dev.sluice.task.TaskStats;
import dev.sluice.task.WorkStats;
import java.time.Duration;
import java.util.Locale;

/**
 * Words a task's stats as an indented tree, with one line for a node and one for each operator if it has several. A line
 * for each open driver follows.
 */
final class PlanPrinter {
    private PlanPrinter() {}

    static String print(TaskStats task) {
        StringBuilder text = new StringBuilder();
        text.append(task.state() + " after " + millis(task.wallTime()) + ", peak " + Sizes.format(task.peakBytes()));
        appendSpilled(text, task.spilledBytes());
        if (!task.memoryWaitTime().isZero()) {
            text.append(", waited " + millis(task.memoryWaitTime()) + " for memory");
        }
        if (task.blockedDrivers() > 0) {
            text.append(", " + count(task.blockedDrivers(), "driver", "drivers") + " blocked");
        }
        int[] depths = new int[task.nodes().size()];
        for (NodeStats node : task.nodes()) {
            int depth = depths[node.id()];
            node.sources().forEach(source -> depths[source.id()] = depth + 1);
            appendLine(text, depth, "#" + node.id() + " " + node.label(), node);
            if (node.operators().size() > 1) {
                node.operators().forEach(operator -> appendLine(text, depth + 1, "- " + operator.name(), operator));
            }
        }
        for (DriverStats driver : task.drivers()) {
            if (driver.state() != DriverState.TERMINATED) {
                text.append('\n').append(driver);
            }
        }
        return text.toString();
    }

    private static void appendLine(StringBuilder text, int depth, String title, WorkStats work) {
        text.append('\n').append("  ".repeat(depth)).append(title).append(": ");
        if (work.outputRows() == 0 && work.inputRows() > 0) {
            text.append("took " + rows(work.inputRows(), work.inputBatches()));
        } else {
            text.append(rows(work.outputRows(), work.outputBatches()));
        }
        text.append(", " + millis(work.time()));
        if (!work.blockedTime().isZero()) {
            text.append(", blocked " + millis(work.blockedTime()));
        }
        if (work.peakBytes() > 0) {
            text.append(", peak " + Sizes.format(work.peakBytes()));
        }
        appendSpilled(text, work.spilledBytes());
        if (work.driverCount() > 1) {
            text.append(", " + work.driverCount() + " drivers");
        }
        work.counters().forEach((name, value) -> text.append(String.format(Locale.ROOT, ", %s %,d", name, value)));
    }

    private static void appendSpilled(StringBuilder text, long bytes) {
        if (bytes > 0) {
            text.append(", spilled " + Sizes.format(bytes));
        }
    }

    private static String rows(long rows, long batches) {
        return count(rows, "row", "rows") + " in " + count(batches, "batch", "batches");
    }

    private static String count(long count, String one, String many) {
        return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? one : many);
    }

    static String millis(Duration time) {
        return String.format(Locale.ROOT, "%,.2f ms", time.toNanos() / 1e6);
    }
}
