package dev.sluice.internal.split;

import dev.sluice.connector.Split;
import dev.sluice.internal.driver.CompiledPlan;
import dev.sluice.internal.driver.Generation;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.plan.PlanFragment;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The split groups of one task. A group waits from its first split, runs as a generation when there is room, in order of
 * arrival, and is then only a bit in a set. Guarded by the task lock.
 */
final class SplitGroups {
    private final TaskLock lock;
    private final int groups;
    private final int maxRunning;
    private final List<SplitInput> inputs;

    /** The groups that have had a split and are not complete. */
    private final Map<Integer, SplitQueues> open = new HashMap<>();

    private final Queue<Integer> waiting = new ArrayDeque<>();
    private final Map<Integer, Generation> running = new HashMap<>();
    private final BitSet complete = new BitSet();
    private int completeCount;
    private boolean terminated;

    /** Set from when the ungrouped generation has its shared state until it is told that no group needs that. */
    private @Nullable Base base;

    private record Base(CompiledPlan plan, Generation ungrouped) {}

    SplitGroups(TaskLock lock, PlanFragment fragment, SplitInputs inputs) {
        this.lock = lock;
        this.groups = fragment.groupCount();
        this.maxRunning = fragment.concurrentGroups();
        this.inputs = inputs.all().stream().filter(SplitInput::isGrouped).toList();
    }

    void start(TaskLock.Held held, CompiledPlan plan, Generation ungrouped) {
        base = new Base(plan, ungrouped);
        advance(held);
    }

    void add(TaskLock.Held held, SplitInput input, int group, Split split) {
        if (complete.get(group)) {
            // The group ended before its input did, as under a limit.
            UnreadSplits.discard(held, split);
            return;
        }
        SplitQueues queues = open.get(group);
        if (queues == null) {
            queues = new SplitQueues();
            open.put(group, queues);
            waiting.add(group);
            passOnEnds(held, group);
        }
        queues.of(input.name()).add(held, split);
        advance(held);
    }

    /** Acts on inputs that have ended for the groups from {@code first} to just before {@code end}. */
    void inputEnded(TaskLock.Held held, int first, int end) {
        if (!terminated) {
            for (int group = first; group < end; group++) {
                passOnEnds(held, group);
            }
            advance(held);
        }
    }

    void terminate(TaskLock.Held held) {
        terminated = true;
        open.values().forEach(queues -> held.afterUnlock(queues::close));
        running.values().forEach(generation -> held.afterUnlock(generation::settleSignals));
        open.clear();
        waiting.clear();
        advance(held);
    }

    BitSet completed(TaskLock.Held held) {
        return (BitSet) complete.clone();
    }

    private void passOnEnds(TaskLock.Held held, int group) {
        SplitQueues queues = open.get(group);
        boolean allEnded = true;
        for (SplitInput input : inputs) {
            if (!input.hasEnded(group)) {
                allEnded = false;
            } else if (queues != null) {
                queues.of(input.name()).end(held);
            }
        }
        if (allEnded && queues == null) {
            markComplete(group);
        }
    }

    private void markComplete(int group) {
        if (!complete.get(group)) {
            complete.set(group);
            completeCount++;
        }
    }

    private void advance(TaskLock.Held held) {
        if (base == null) {
            return;
        }
        while (running.size() < maxRunning && !waiting.isEmpty()) {
            int group = waiting.remove();
            SplitQueues queues = Objects.requireNonNull(open.get(group));
            Generation generation =
                    new Generation(held, base.plan(), base.ungrouped(), queues::of, () -> ended(group, queues));
            running.put(group, generation);
            held.afterUnlock(generation::start);
        }
        if (running.isEmpty() && (terminated || completeCount == groups)) {
            held.afterUnlock(base.ungrouped()::noMoreGroups);
            base = null;
        }
    }

    private void ended(int group, SplitQueues queues) {
        try (TaskLock.Held held = lock.acquire()) {
            held.afterUnlock(queues::close);
            running.remove(group);
            open.remove(group);
            if (!terminated) {
                markComplete(group);
            }
            advance(held);
        }
    }
}
