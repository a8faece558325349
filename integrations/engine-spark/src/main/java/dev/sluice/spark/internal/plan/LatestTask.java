package dev.sluice.spark.internal.plan;

import dev.sluice.spark.internal.run.TaskBatches;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Leads from a {@link SluiceTaskExec} to the task that its RDD started last. Spark sends the two in one message, so each
 * Spark task has a copy of its own, which they share. On that task's thread.
 */
final class LatestTask implements Serializable {
    private static final long serialVersionUID = 1;

    private transient @Nullable TaskBatches batches;
    private transient boolean overlapped;

    TaskBatches set(TaskBatches started) {
        overlapped |= batches != null && batches.isOpen();
        batches = started;
        return started;
    }

    /** Once two were open together, as in an RDD zipped with itself, either may be meant. Then both end with Spark's task. */
    void close() {
        if (batches != null && !overlapped) {
            batches.close();
        }
    }
}
