package dev.sluice.spark.internal.run;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.spark.internal.expression.SparkErrors;
import dev.sluice.spark.internal.rows.HeapBatch;
import dev.sluice.task.Task;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskInterruptListener;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * The output of one Sluice task, which runs serially as Spark asks for it. The task ends with its last batch, a close or the
 * Spark task, whichever is first, and only then gives its memory back to Spark. On the Spark task's thread, but for a kill.
 */
public final class TaskBatches extends AbstractIterator<ColumnarBatch> {
    private final TaskContext context = TaskContext.get();
    private final HeapBatch output;
    private final TaskMetrics metrics;
    private final Task task;
    private final MemoryGrant memory;
    private @Nullable ColumnarBatch ready;

    /** Empty once closed. Spark keeps listeners to the end of its task, which may run thousands of these one after another. */
    private final AtomicReference<@Nullable TaskBatches> open = new AtomicReference<>(this);

    public TaskBatches(PlanNode plan, HeapBatch output, TaskMetrics metrics) {
        this.output = output;
        this.metrics = metrics;
        Engine engine = ExecutorEngine.get();
        this.memory = MemoryGrant.take(context);
        try {
            this.task = engine.newTask(
                    plan,
                    memory.options()
                            .label("Spark task " + context.taskAttemptId())
                            .build());
        } catch (RuntimeException e) {
            memory.close();
            throw e;
        }
        endWith(context, open);
    }

    private static void endWith(TaskContext context, AtomicReference<@Nullable TaskBatches> open) {
        context.addTaskCompletionListener((TaskCompletionListener)
                completed -> Optional.ofNullable(open.get()).ifPresent(TaskBatches::close));
        context.addTaskInterruptListener((TaskInterruptListener)
                (killed, reason) -> Optional.ofNullable(open.get()).ifPresent(batches -> batches.task.cancel()));
    }

    @Override
    public boolean hasNext() {
        if (ready == null && isOpen()) {
            ready = run();
            if (ready == null) {
                close();
            }
        }
        return ready != null;
    }

    @Override
    public ColumnarBatch next() {
        ColumnarBatch next = hasNext() ? ready : null;
        if (next == null) {
            throw new NoSuchElementException();
        }
        ready = null;
        return next;
    }

    private @Nullable ColumnarBatch run() {
        try (Batch batch = task.next()) {
            if (batch == null) {
                return null;
            }
            metrics.addOutput(batch.rowCount());
            output.set(batch);
            return output;
        } catch (SluiceException e) {
            context.killTaskIfInterrupted();
            // What Spark threw from an input goes on as it was: a failed fetch, say, tells Spark which stage to run
            // again.
            if (e.getCause() != null && (e.code() == ErrorCode.SOURCE_FAILED || e.getCause() instanceof Error)) {
                Platform.throwException(e.getCause());
            }
            throw SparkErrors.of(e);
        }
    }

    public boolean isOpen() {
        return open.get() != null;
    }

    /** Drops the batches that have not been made yet. */
    public void close() {
        if (open.getAndSet(null) == null) {
            return;
        }
        try (memory) {
            task.close();
            metrics.add(task.stats(), context);
        }
    }
}
