package dev.sluice.arbitration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverState;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.time.Duration;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An engine of 64 MiB, of which state may take 48. Afterwards it checks that the limit held and nothing is left. */
final class LimitedEngine implements AfterEachCallback {
    static final long LIMIT = 64 * Hoard.MIB;

    private final Engine engine;

    LimitedEngine(Duration patience) {
        engine = Engine.builder()
                .threads(2)
                .memoryLimit(LIMIT)
                .memoryPatience(patience)
                .build();
    }

    Engine engine() {
        return engine;
    }

    Task start(Hoard hoard) {
        return start(hoard, TaskOptions.builder());
    }

    Task start(Hoard hoard, TaskOptions.Builder options) {
        Task task = engine.newTask(hoard.plan(), options.build());
        task.start(1);
        return task;
    }

    /** Returns once the task is blocked on a future of its script. */
    Task startAndPark(Hoard hoard, TaskOptions.Builder options) {
        Task task = start(hoard, options);
        Hoard.awaitBlocked(task, BlockingReason.OTHER);
        return task;
    }

    static TaskOptions.Builder options() {
        return TaskOptions.builder();
    }

    static TaskState outcome(Task task) throws Exception {
        return task.completion().get();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        engine.close();
        assertThat(engine.memory().peakBytes()).isLessThanOrEqualTo(LIMIT);
        assertThat(engine.gauges().driverCount(DriverState.BLOCKED)).isZero();
    }
}
