package dev.sluice.internal.jfr;

import dev.sluice.task.TaskStats;
import java.util.function.Supplier;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

@Name("dev.sluice.Task")
@Label("Task")
@Description("A task, from its creation to its completion")
public final class TaskEvent extends EngineEvent {
    @Label("State")
    @Nullable
    String state;

    @Label("Error Code")
    @Nullable
    String errorCode;

    @Label("Peak Memory")
    @DataAmount
    long peakBytes;

    @Label("Spilled")
    @DataAmount
    long spilledBytes;

    public TaskEvent(long taskId, String taskLabel) {
        super(taskId, taskLabel);
        begin();
    }

    public void finish(Supplier<TaskStats> task) {
        end();
        if (shouldCommit()) {
            TaskStats stats = task.get();
            state = stats.state().name();
            errorCode = stats.errorCode().map(Enum::name).orElse(null);
            peakBytes = stats.peakBytes();
            spilledBytes = stats.spilledBytes();
            commit();
        }
    }
}
