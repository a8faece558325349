package dev.sluice.formats.internal.storage;

import dev.sluice.operator.TaskContext;
import java.util.concurrent.Executor;

/** A task's blocking executor. A request to the host's storage that is made with it is cancelled when the task ends. */
public record TaskExecutor(TaskContext task) implements Executor {
    @Override
    public void execute(Runnable job) {
        task.blockingExecutor().execute(job);
    }
}
