package dev.sluice.bench.harness;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan.
 *
 * @param nanos the time from {@code newTask} until the results have ended
 */
record SluiceRun(long nanos, List<List<@Nullable Object>> rows, TaskStats stats) {
    static SluiceRun of(Engine engine, PlanNode plan, HarnessOptions options, int drivers) {
        TaskOptions deadline = TaskOptions.builder()
                .deadline(Duration.ofSeconds(options.deadlineSeconds))
                .build();
        List<Batch> batches = new ArrayList<>();
        long start = System.nanoTime();
        try (Task task = engine.newTask(plan, deadline)) {
            Supplier<@Nullable Batch> results = options.serial ? task::next : task.start(drivers)::next;
            for (Batch batch = results.get(); batch != null; batch = results.get()) {
                batches.add(batch);
            }
            long nanos = System.nanoTime() - start;
            task.completion().join();
            return new SluiceRun(
                    nanos,
                    batches.stream().flatMap(batch -> batch.toRows().stream()).toList(),
                    task.stats());
        } finally {
            batches.forEach(Batch::close);
        }
    }
}
