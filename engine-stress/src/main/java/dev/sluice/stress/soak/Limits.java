package dev.sluice.stress.soak;

import dev.sluice.error.ErrorCode;
import dev.sluice.task.ResourceGroup;
import dev.sluice.task.TaskOptions;

/** Draws what all tasks of a trial share: their query's limit and priority, and a group that other trials are in too. */
final class Limits {
    /** Under less, a trial may rightly run out of memory. */
    private static final long AMPLE_BYTES = 16 << 20;

    /** About how many trials share an engine. */
    private static final int NEIGHBOURS = 16;

    private static final ResourceGroup[] GROUPS = {
        ResourceGroup.builder("small").memoryLimit(512 << 10).build(),
        ResourceGroup.builder("heavy").memoryLimit(4 << 20).cpuWeight(4).build(),
        ResourceGroup.builder("queued").maxRunningQueries(2).build()
    };

    private Limits() {}

    static TaskOptions draw(Dice dice, long engineLimit, Excuses excuses) {
        // The tasks wait for each other, so they must be admitted together. The same seed may run on several clients.
        TaskOptions.Builder options = TaskOptions.builder()
                .queryId("query " + Thread.currentThread().getName())
                .priority(dice.below(3));
        long tightest = engineLimit / NEIGHBOURS;
        if (dice.oneIn(4)) {
            ResourceGroup group = dice.pick(GROUPS);
            options.group(group);
            tightest = Math.min(tightest, group.memoryLimit());
        }
        if (dice.oneIn(5)) {
            long limit = 1_024L << dice.below(16);
            options.memoryLimit(limit);
            tightest = Math.min(tightest, limit);
        }
        if (tightest < AMPLE_BYTES) {
            excuses.allow(ErrorCode.MEMORY_LIMIT);
        }
        return options.build();
    }
}
