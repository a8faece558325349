package dev.sluice.stress.soak;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.tuning.Forced;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One task of a trial, from the planning of what it is fed to its audit. Used by the trial's thread. */
final class Subject {
    private final Background background;
    private final Excuses excuses;
    private final Interference interference;
    private final TaskOptions.Builder options;
    private final List<Function<Task, CompletableFuture<?>>> hostSteps = new ArrayList<>();
    private final CompletableFuture<?> hostDone = new CompletableFuture<>();
    private volatile @Nullable Task task;

    Subject(Dice dice, TaskOptions shared, int minBatchRows, Background background, Excuses excuses) {
        this.options = shared.toBuilder();
        this.background = background;
        this.excuses = excuses;
        this.interference = new Interference(dice, background, excuses);
        options.attribute(TaskHooks.class, interference)
                .attribute(ExchangeBudget.class, new ExchangeBudget(dice.magnitude(20)))
                .attribute(Forced.class, Forced.atRandom(new SplittableRandom(dice.below(Integer.MAX_VALUE))))
                .resultBufferBytes(dice.magnitude(20))
                .batchRows(Math.max(minBatchRows, dice.magnitude(12)));
        if (dice.oneIn(12)) {
            excuses.allow(ErrorCode.DEADLINE_EXCEEDED);
            options.deadline(Duration.ofNanos(1_000L * dice.magnitude(15)));
        } else if (dice.oneIn(4)) {
            options.deadline(Duration.ofDays(1));
        }
    }

    /** Adds something that the host does to the task, after the steps before it and at a pace of its own. */
    void host(Consumer<Task> step) {
        hostAndWait(target -> {
            step.accept(target);
            return CompletableFuture.completedFuture(null);
        });
    }

    /** Like {@link #host}, for a step that the next one waits for. */
    void hostAndWait(Function<Task, CompletableFuture<?>> step) {
        hostSteps.add(step);
    }

    /** Makes the task, and lets the host and the interference loose on it. */
    Task create(Function<TaskOptions, Task> factory) {
        Task created = factory.apply(options.build());
        task = created;
        interference.aimAt(created);
        background.execute(() -> hostFrom(0));
        return created;
    }

    Task task() {
        return requireNonNull(task);
    }

    /** Waits until the task has ended by itself, and the host has no step left. */
    void awaitEnd() {
        task().completion().join();
        hostDone.join();
    }

    /** The name under which the task's end is counted. */
    String outcome() {
        return task().state()
                + task().error()
                        .filter(error -> task().state() == TaskState.FAILED)
                        .map(error -> " with " + error.code())
                        .orElse("")
                + (task().stats().spilledBytes() > 0 ? ", having spilled" : "");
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

    @SuppressWarnings("FutureReturnValueIgnored") // The host's end is awaited.
    private void hostFrom(int step) {
        if (step == hostSteps.size()) {
            hostDone.complete(null);
            return;
        }
        CompletableFuture.completedFuture(task())
                .thenCompose(target -> hostSteps.get(step).apply(target))
                .whenComplete((done, error) -> {
                    if (error != null && !excuses.cover(error) && !isLate(error.getCause())) {
                        background.report("nothing explains that the host got " + Finding.trace(error));
                    }
                    background.later(() -> hostFrom(step + 1));
                });
    }

    /** The reader may close the task while the host still has steps left. */
    private boolean isLate(@Nullable Throwable error) {
        return error instanceof SluiceException coded
                && coded.code() == ErrorCode.USE_AFTER_CLOSE
                && task().state() != TaskState.RUNNING;
    }
}
