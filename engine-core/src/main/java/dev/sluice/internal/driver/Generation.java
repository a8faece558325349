package dev.sluice.internal.driver;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.wait.Signals;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.SplitQueue;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a task's grouped or ungrouped pipelines, with drivers, shared state and signals of its own. A plain task has
 * one generation; each split group is another, and so is what follows each barrier.
 *
 * <p>One thread starts it, outside the task lock. It ends on the thread that closes its last operator, and then nothing of
 * the task refers to it.
 */
public final class Generation {
    private final CompiledPlan plan;
    private final @Nullable Generation ungrouped;
    private final Function<String, SplitQueue> hostSplits;
    private final Runnable onEnd;
    private final DriverRoster roster;
    private final Signals signals = new Signals();
    private final GenerationContext task;
    private final NodeInstance[] nodes;
    private final IdentityHashMap<DriverFactory, PipelineRun> runs = new IdentityHashMap<>(2);
    private final CompletableFuture<Void> groupsEnded = new CompletableFuture<>();

    private record PipelineRun(GenerationContext context, List<Driver> drivers) {}

    /**
     * @param ungrouped for a group, the generation whose shared state it may use; otherwise null
     * @param onEnd runs once, when all operators and shared state are closed
     */
    public Generation(
            TaskLock.Held held,
            CompiledPlan plan,
            @Nullable Generation ungrouped,
            Function<String, SplitQueue> hostSplits,
            Runnable onEnd) {
        this.plan = plan;
        this.ungrouped = ungrouped;
        this.hostSplits = hostSplits;
        this.onEnd = onEnd;
        this.roster = plan.roster().branch(held, () -> {});
        this.task = new GenerationContext(plan.task(), signals);
        this.nodes = new NodeInstance[plan.nodes().size()];
    }

    /** Makes and launches the drivers. It does not throw: a failure goes to the task, which closes what was made. */
    public void start() {
        for (NodeScope scope : plan.nodes()) {
            NodeScope parent = scope.parent();
            nodes[scope.id()] = new NodeInstance(scope, this, parent == null ? null : nodes[parent.id()]);
            if (servesGroups(scope)) {
                nodes[scope.id()].retain(true);
            }
        }
        try {
            for (NodeInstance node : nodes) {
                node.createStates();
            }
            for (DriverFactory pipeline : plan.pipelines()) {
                if (pipeline.isGrouped() == isGroup()) {
                    GenerationContext context = new GenerationContext(plan.task(), signals);
                    runs.put(pipeline, new PipelineRun(context, pipeline.createDrivers(this, context, roster)));
                }
            }
        } catch (RuntimeException | Error e) {
            fail(Failures.coded(e));
        }
        for (NodeInstance node : nodes) {
            node.release(false);
        }
        try (TaskLock.Held held = roster.gate().lock().acquire()) {
            roster.launch(held);
        }
    }

    /** Lets go of what this generation keeps for groups, and stops the pipelines that are still making it. */
    public void noMoreGroups() {
        groupsEnded.complete(null);
        for (NodeInstance node : nodes) {
            if (servesGroups(node.scope())) {
                node.release(true);
            }
        }
    }

    /** Wakes whoever waits on one of this generation's signals, now or later. */
    public void settleSignals() {
        signals.settle();
    }

    boolean isGroup() {
        return ungrouped != null;
    }

    CompletableFuture<?> groupsEnded() {
        return groupsEnded;
    }

    TaskContext task() {
        return task;
    }

    SplitQueue hostSplits(String input) {
        return hostSplits.apply(input);
    }

    NodeInstance instanceOf(NodeScope scope) {
        return nodes[scope.id()];
    }

    /** Null if the state is another task's, or a group's that is asked for from outside any group. */
    @Nullable
    NodeInstance ownerOf(SharedState<?> state) {
        Generation holder = state.grouped() == isGroup() ? this : ungrouped;
        int id = state.owner().id();
        return holder != null && id < nodes.length && nodes[id].scope() == state.owner() ? holder.nodes[id] : null;
    }

    void stopDrivers(DriverFactory pipeline) {
        PipelineRun run = runs.get(pipeline);
        if (run != null) {
            // The drivers first, so that a read which fails because it is cancelled does not fail the task.
            run.drivers().forEach(Driver::stop);
            run.context().stop();
        }
    }

    void fail(SluiceException error) {
        roster.fail(error);
    }

    void ended() {
        settleSignals();
        for (NodeScope scope : plan.nodes()) {
            for (Stage stage : scope.stages()) {
                stage.retire(instanceOf(scope));
            }
        }
        onEnd.run();
    }

    /** The groups to come count as one more operator of each grouped node, so what is built for them stays. */
    private boolean servesGroups(NodeScope scope) {
        return !isGroup() && scope.isGrouped();
    }
}
