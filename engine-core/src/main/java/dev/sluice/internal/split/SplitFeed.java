package dev.sluice.internal.split;

import static dev.sluice.error.ErrorCode.INVALID_STATE;

import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.driver.CompiledPlan;
import dev.sluice.internal.driver.Generation;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.plan.PlanFragment;
import java.util.BitSet;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Takes the host's splits and barriers for one task, and decides from them which generations run. Thread-safe.
 *
 * <p>A call that is refused changes nothing, and leaves its split with the caller. Any other split is either taken by an
 * operator or discarded, unless its sequence id shows it to be a copy.
 */
public final class SplitFeed {
    private final PlanFragment fragment;
    private final TaskLock lock;
    private final Stretches stretches;
    private final @Nullable SplitGroups groups;
    private final AtomicReference<@Nullable SplitInputs> inputs = new AtomicReference<>();

    // Guarded by the lock.
    private boolean terminated;
    private @Nullable SluiceException error;

    public SplitFeed(PlanFragment fragment, TaskLock lock) {
        this.fragment = fragment;
        this.lock = lock;
        this.stretches = new Stretches(lock);
        this.groups = fragment.groupCount() == 0 ? null : new SplitGroups(lock, fragment, inputs());
    }

    /** Takes over the plan, and closes it after its last generation. */
    public void start(TaskLock.Held held, CompiledPlan plan) {
        Generation first = stretches.start(held, plan);
        if (first != null && groups != null) {
            // Only once the first has started, since groups use its shared state.
            held.afterUnlock(() -> {
                try (TaskLock.Held again = lock.acquire()) {
                    groups.start(again, plan, first);
                }
            });
        }
    }

    public void add(String name, @Nullable Integer group, Split split, @Nullable Long sequenceId) {
        Objects.requireNonNull(split, "split");
        SplitInput input = inputs().named(name);
        input.checkGroup(group);
        try (TaskLock.Held held = lock.acquire()) {
            if (sequenceId != null && input.sequenceIds().contains(sequenceId)) {
                return;
            }
            if (terminated) {
                UnreadSplits.discard(held, split);
            } else {
                input.checkOpen(group);
                if (group == null) {
                    stretches.add(held, input, split);
                } else {
                    groups().add(held, input, group, split);
                }
                input.countSplit();
            }
            if (sequenceId != null) {
                input.sequenceIds().add(sequenceId);
            }
        }
    }

    public void end(String name) {
        SplitInput input = inputs().named(name);
        try (TaskLock.Held held = lock.acquire()) {
            input.end();
            if (input.isGrouped()) {
                groups().inputEnded(held, 0, fragment.groupCount());
            } else {
                stretches.inputEnded(held, input);
            }
        }
    }

    public void end(String name, int group) {
        SplitInput input = inputs().named(name);
        input.checkGroup(group);
        try (TaskLock.Held held = lock.acquire()) {
            input.end(group);
            groups().inputEnded(held, group, group + 1);
        }
    }

    public CompletableFuture<Void> barrier() {
        if (groups != null) {
            throw new SluiceException(INVALID_STATE, "a grouped task takes no barrier: each group drains by itself");
        }
        SplitInputs known = inputs();
        known.checkDrainable();
        try (TaskLock.Held held = lock.acquire()) {
            return error != null
                    ? CompletableFuture.failedFuture(error)
                    : stretches.barrier(held, known.all()).copy();
        }
    }

    /** How many splits an input has, once the host has added them all. */
    public OptionalLong splitCount(String name) {
        SplitInput input = inputs().named(name);
        try (TaskLock.Held ignored = lock.acquire()) {
            return input.splitCount();
        }
    }

    public BitSet completedGroups() {
        try (TaskLock.Held held = lock.acquire()) {
            return groups == null ? new BitSet() : groups.completed(held);
        }
    }

    /** Called once, with the error if the task did not finish. */
    public void terminate(TaskLock.Held held, @Nullable SluiceException cause) {
        terminated = true;
        error = cause;
        if (groups != null) {
            groups.terminate(held);
        }
        stretches.terminate(held, cause);
    }

    private SplitGroups groups() {
        return Objects.requireNonNull(groups);
    }

    /** Found on first use, outside the lock: most plans have none, and should not pay for the walk. */
    private SplitInputs inputs() {
        if (inputs.get() == null) {
            inputs.compareAndSet(null, new SplitInputs(fragment));
        }
        return Objects.requireNonNull(inputs.get());
    }
}
