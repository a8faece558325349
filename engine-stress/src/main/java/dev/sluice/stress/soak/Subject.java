package dev.sluice.stress.soak;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One task of a trial, from the planning of what it is fed to its audit. Used by the trial's thread. */
final class Subject {
    private final Background background;
    private final Excuses excuses;
    private final Interference interference;
    private final TaskOptions.Builder options = TaskOptions.builder();
    private final List<Consumer<Task>> hostSteps = new ArrayList<>();
    private volatile @Nullable Task task;

    Subject(Dice dice, int minBatchRows, Background background, Excuses excuses) {
        this.background = background;
        this.excuses = excuses;
        this.interference = new Interference(dice, background, excuses);
        options.attribute(TaskHooks.class, interference)
                .attribute(ExchangeBudget.class, new ExchangeBudget(dice.magnitude(20)))
                .resultBufferBytes(dice.magnitude(20))
                .batchRows(Math.max(minBatchRows, dice.magnitude(12)));
        if (dice.oneIn(12)) {
            excuses.allow(ErrorCode.DEADLINE_EXCEEDED);
            options.deadline(Duration.ofNanos(1_000L * dice.magnitude(15)));
        } else if (dice.oneIn(4)) {
            options.deadline(Duration.ofDays(1));
        }
        if (dice.oneIn(25)) {
            excuses.allow(ErrorCode.MEMORY_LIMIT);
            options.memoryLimit(1_024L * dice.magnitude(12));
        }
    }

    /** Adds something that the host does to the task, after the steps before it and at a pace of its own. */
    void host(Consumer<Task> step) {
        hostSteps.add(step);
    }

    /** Makes the task, and lets the host and the interference loose on it. */
    Task create(Function<TaskOptions, Task> factory) {
        Task created = factory.apply(options.build());
        task = created;
        interference.aimAt(created);
        if (!hostSteps.isEmpty()) {
            background.execute(() -> hostFrom(0));
        }
        return created;
    }

    Task task() {
        return requireNonNull(task);
    }

    /** The name under which the task's end is counted. */
    String outcome() {
        return task().state()
                + task().error()
                        .filter(error -> task().state() == TaskState.FAILED)
                        .map(error -> " with " + error.code())
                        .orElse("");
    }

    /** Reports what is wrong, once the task is closed and the background is quiet. */
    void audit() {
        interference.leftovers(task()).forEach(background::report);
        task().error()
                .filter(error -> !excuses.cover(error))
                .ifPresent(error -> background.report("nothing explains " + Finding.trace(error)));
    }

    @Override
    public String toString() {
        Task created = task;
        return interference + "\n" + (created == null ? "not created" : created.stats());
    }

    private void hostFrom(int step) {
        try {
            hostSteps.get(step).accept(task());
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.USE_AFTER_CLOSE || task().state() == TaskState.RUNNING) {
                throw e;
            }
        }
        if (step + 1 < hostSteps.size()) {
            background.later(() -> hostFrom(step + 1));
        }
    }
}
