package dev.sluice.example;

import static java.util.stream.Collectors.joining;

import dev.sluice.Gauges;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** Stands in for a metrics library: the engine's gauges, and totals over its completed tasks. Thread-safe. */
final class Metrics {
    private final LongAdder completed = new LongAdder();
    private final LongAdder canceled = new LongAdder();
    private final LongAdder spilledBytes = new LongAdder();

    void count(Task task) {
        completed.increment();
        canceled.add(task.state() == TaskState.CANCELED ? 1 : 0);
        spilledBytes.add(task.stats().spilledBytes());
    }

    /** A line for each name, with its value. */
    String report(Gauges gauges) {
        Map<String, LongSupplier> all = new LinkedHashMap<>(gauges.byName());
        all.put("service.completed_tasks", completed::sum);
        all.put("service.canceled_tasks", canceled::sum);
        all.put("service.spilled_bytes", spilledBytes::sum);
        return all.entrySet().stream()
                .map(metric -> metric.getKey() + " " + metric.getValue().getAsLong())
                .collect(joining("\n"));
    }
}
