package dev.sluice.internal.loop;

import dev.sluice.task.Task;

/** What a task's stats say of generated loops. */
final class LoopStats {
    private LoopStats() {}

    static long rowsInLoops(Task task) {
        return task.stats().nodes().stream()
                .mapToLong(node -> node.counters().getOrDefault("rowsInGeneratedLoops", 0L))
                .sum();
    }
}
