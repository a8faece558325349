package dev.sluice.internal.split;

import static dev.sluice.error.ErrorCode.INVALID_STATE;

import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.driver.CompiledPlan;
import dev.sluice.internal.driver.Generation;
import dev.sluice.internal.wait.TaskLock;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs a task's ungrouped pipelines: one generation for each stretch of splits between two barriers, and so just one in a
 * task that has none. Guarded by the task lock.
 *
 * <p>A barrier ends the split queues, so the drivers finish as they would at the end of the task, and operators know
 * nothing of it. The next generation starts with the next split.
 */
final class Stretches {
    private final TaskLock lock;
    private SplitQueues queues = new SplitQueues();
    private Collection<SplitInput> inputs = List.of();
    private @Nullable CompiledPlan plan;
    private @Nullable Generation running;
    private @Nullable CompletableFuture<Void> barrier;

    /** No generation starts any more. */
    private boolean over;

    Stretches(TaskLock lock) {
        this.lock = lock;
    }

    /** Returns the first generation, which has started once the effects given so far have run; null if there is none. */
    @Nullable
    Generation start(TaskLock.Held held, CompiledPlan compiled) {
        plan = compiled;
        if (over) {
            held.afterUnlock(compiled::close);
        } else {
            run(held, compiled);
        }
        return running;
    }

    void add(TaskLock.Held held, SplitInput input, Split split) {
        if (barrier != null) {
            throw new SluiceException(
                    INVALID_STATE, "a split came for " + input + " during a barrier. Wait for the barrier's future.");
        }
        if (over) {
            UnreadSplits.discard(held, split);
            return;
        }
        queues.of(input.name()).add(held, split);
        if (plan != null && running == null) {
            run(held, plan);
        }
    }

    void inputEnded(TaskLock.Held held, SplitInput input) {
        queues.of(input.name()).end(held);
        if (isBetweenStretches() && allInputsEnded()) {
            finish(held);
        }
    }

    /** The engine's own future, which is shared by those who ask while it is pending. */
    CompletableFuture<Void> barrier(TaskLock.Held held, Collection<SplitInput> allInputs) {
        if (over || isBetweenStretches()) {
            return CompletableFuture.completedFuture(null);
        }
        if (barrier == null) {
            barrier = new CompletableFuture<>();
            inputs = allInputs;
            inputs.forEach(input -> queues.of(input.name()).end(held));
        }
        return barrier;
    }

    void terminate(TaskLock.Held held, @Nullable SluiceException error) {
        held.afterUnlock(queues::close);
        if (running != null) {
            held.afterUnlock(running::settleSignals);
        }
        if (isBetweenStretches()) {
            finish(held);
        }
        over = true;
        settleBarrier(held, error);
    }

    private boolean isBetweenStretches() {
        return plan != null && running == null && !over;
    }

    private boolean allInputsEnded() {
        return inputs.stream().allMatch(SplitInput::hasEnded);
    }

    private void run(TaskLock.Held held, CompiledPlan compiled) {
        running = new Generation(held, compiled, null, queues::of, this::ended);
        held.afterUnlock(running::start);
    }

    private void ended() {
        try (TaskLock.Held held = lock.acquire()) {
            running = null;
            held.afterUnlock(queues::close);
            if (barrier == null || allInputsEnded()) {
                finish(held);
            } else {
                queues = new SplitQueues();
                inputs.stream()
                        .filter(SplitInput::hasEnded)
                        .forEach(input -> queues.of(input.name()).end(held));
            }
            settleBarrier(held, null);
        }
    }

    private void finish(TaskLock.Held held) {
        over = true;
        held.afterUnlock(Objects.requireNonNull(plan)::close);
    }

    private void settleBarrier(TaskLock.Held held, @Nullable SluiceException error) {
        CompletableFuture<Void> pending = barrier;
        barrier = null;
        if (pending != null) {
            held.afterUnlock(error == null ? () -> pending.complete(null) : () -> pending.completeExceptionally(error));
        }
    }
}
