package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.operator.NodeContext;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One plan node in one task: its pool, its shared state and the pipelines that feed it. Built by the thread that starts
 * the task; after that only the two counts change.
 *
 * <p>Shared state can be reached by the operators of its node and of the nodes below. A scope therefore counts its own
 * open operators and its open source scopes, and closes its state when the last of them is gone: never under an operator,
 * and without waiting for the rest of the query.
 */
public final class NodeScope implements NodeContext {
    private final int id;
    private final String label;
    private final @Nullable NodeScope parent;
    private final TaskContext task;
    private final Pool pool;
    private final Consumer<SluiceException> onFailure;
    private final List<NodeScope> sources = new ArrayList<>(2);
    private final List<Stage> stages = new ArrayList<>(2);
    private final List<SharedState<?>> states = new ArrayList<>(0);
    private final List<DriverFactory> feeders = new ArrayList<>(0);

    /** Starts at one, for the thread that builds it. */
    private final AtomicInteger users = new AtomicInteger(1);

    private final AtomicInteger openOutputOperators = new AtomicInteger();
    private @Nullable DriverFactory output;
    private @Nullable Stage outputStage;
    private int lastIdBelow;

    public NodeScope(
            int id,
            String label,
            @Nullable NodeScope parent,
            TaskContext task,
            Pool taskPool,
            Consumer<SluiceException> onFailure) {
        this.id = id;
        this.label = label;
        this.parent = parent;
        this.task = task;
        this.pool = taskPool.child("#" + id + " " + label);
        this.onFailure = onFailure;
        if (parent != null) {
            parent.sources.add(this);
            parent.users.incrementAndGet();
        }
    }

    @Override
    public TaskContext task() {
        return task;
    }

    @Override
    public Pool memory() {
        return pool;
    }

    public int id() {
        return id;
    }

    public String label() {
        return label;
    }

    public List<NodeScope> sources() {
        return sources;
    }

    public List<Stage> stages() {
        return stages;
    }

    /** The stage whose output is this node's; null if the node failed to compile. */
    public @Nullable Stage outputStage() {
        return outputStage;
    }

    /** Declares state that {@link #createStates} makes. It is closed with this scope, if it can be closed. */
    public <T> SharedState<T> share(Function<NodeContext, T> maker) {
        SharedState<T> state = new SharedState<>(this, maker);
        states.add(state);
        return state;
    }

    /** Notes a pipeline to stop when this node's operators in its output pipeline are all closed. */
    public void addFeeder(DriverFactory pipeline) {
        feeders.add(pipeline);
    }

    public void compiled(DriverFactory outputPipeline, int lastId) {
        output = outputPipeline;
        outputStage = outputPipeline.lastStage();
        lastIdBelow = lastId;
    }

    public void createStates() {
        for (SharedState<?> state : states) {
            state.create();
        }
    }

    /** Gives up one use. It climbs in a loop, since a plan may be deeper than the stack. */
    public void release() {
        for (NodeScope scope = this; scope != null && scope.users.decrementAndGet() == 0; scope = scope.parent) {
            for (int i = scope.states.size() - 1; i >= 0; i--) {
                scope.states.get(i).close();
            }
        }
    }

    @Override
    public String toString() {
        return pool.name();
    }

    void addStage(Stage stage) {
        stages.add(stage);
    }

    <T> T resolve(Shared<T> handle) {
        if (handle instanceof SharedState<T> state && state.owner().encloses(this)) {
            return state.get();
        }
        throw new SluiceException(
                INVALID_PLAN, "shared state is for the operators of the node that declared it, and of the nodes below");
    }

    void operatorOpened(DriverFactory pipeline) {
        users.incrementAndGet();
        if (pipeline == output) {
            openOutputOperators.incrementAndGet();
        }
    }

    void operatorClosed(DriverFactory pipeline) {
        if (pipeline == output && openOutputOperators.decrementAndGet() == 0) {
            feeders.forEach(DriverFactory::stopDrivers);
        }
        release();
    }

    void fail(SluiceException error) {
        onFailure.accept(error);
    }

    private boolean encloses(NodeScope other) {
        return task == other.task && id <= other.id && other.id <= lastIdBelow;
    }
}
