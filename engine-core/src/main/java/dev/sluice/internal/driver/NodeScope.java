package dev.sluice.internal.driver;

import dev.sluice.internal.memory.Pool;
import dev.sluice.operator.Shared;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One compiled plan node in one task: its pool, its stages, the shared state that it declares and the pipelines that feed
 * it. Built by the thread that starts the task, and fixed from then on; what changes is in a {@link NodeInstance}.
 */
public final class NodeScope {
    private final int id;
    private final String label;
    private final @Nullable NodeScope parent;
    private final Pool pool;
    private List<NodeScope> sources = new ArrayList<>(0);
    private List<Stage> stages = new ArrayList<>(0);
    private List<SharedState<?>> states = new ArrayList<>(0);
    private List<DriverFactory> feeders = new ArrayList<>(0);
    private @Nullable DriverFactory output;
    private @Nullable Stage outputStage;
    private int lastIdBelow;
    private volatile @Nullable Supplier<OptionalLong> splitCount;

    public NodeScope(int id, String label, @Nullable NodeScope parent, Pool taskPool) {
        this.id = id;
        this.label = label;
        this.parent = parent;
        this.pool = taskPool.child(this);
        if (parent != null) {
            parent.sources.add(this);
        }
    }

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

    /** How many splits it will have in all, if that is known; 0 is for a node that expects no more. */
    public OptionalLong expectedSplits() {
        Supplier<OptionalLong> count = splitCount;
        if (count != null) {
            return count.get();
        }
        return hasRunAndClosed() ? OptionalLong.of(0) : OptionalLong.empty();
    }

    /** Whether it has had drivers and has none now, as is also so between two groups and after a barrier. */
    public boolean hasRunAndClosed() {
        return outputStage != null && outputStage.hasRunAndClosed();
    }

    /** Names who knows the number of its splits. That is asked from any thread, outside the task lock. */
    public void countSplitsWith(Supplier<OptionalLong> count) {
        splitCount = count;
    }

    /** Declares state, which is closed with the node's instance if it can be closed. */
    public <T> Shared<T> share(boolean grouped, Function<? super NodeInstance, T> maker) {
        SharedState<T> state = new SharedState<>(this, states.size(), grouped, maker);
        states.add(state);
        return state;
    }

    /** Notes a pipeline to stop when this node's operators in its output pipeline are all closed. */
    public void addFeeder(DriverFactory pipeline) {
        feeders.add(pipeline);
    }

    /** Ends the building, and trims the lists, which a task keeps for as long as it waits. */
    public void compiled(DriverFactory outputPipeline, int lastId) {
        output = outputPipeline;
        outputStage = outputPipeline.lastStage();
        lastIdBelow = lastId;
        sources = List.copyOf(sources);
        stages = List.copyOf(stages);
        states = List.copyOf(states);
        feeders = List.copyOf(feeders);
    }

    @Override
    public String toString() {
        return "#" + id + " " + label;
    }

    void addStage(Stage stage) {
        stages.add(stage);
    }

    @Nullable
    NodeScope parent() {
        return parent;
    }

    List<SharedState<?>> states() {
        return states;
    }

    List<DriverFactory> feeders() {
        return feeders;
    }

    boolean isOutput(DriverFactory pipeline) {
        return pipeline == output;
    }

    boolean isGrouped() {
        return output != null && output.isGrouped();
    }

    boolean encloses(NodeScope other) {
        return id <= other.id && other.id <= lastIdBelow;
    }
}
