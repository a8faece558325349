package dev.sluice.plan;

import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.operator.NodeContext;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import java.util.function.Function;

/**
 * What a plan node compiles itself with; valid only inside {@link PlanNode#addTo}, on its thread. Implemented by the
 * engine.
 *
 * <p>The pipelines that a node ends exist to feed the one that it returns. When the node's operators there are all
 * closed, as after a limit is reached, the engine stops whichever of them still run.
 */
public interface PipelineBuilder {
    /** The task that the plan is compiled for. */
    TaskContext task();

    /** The most drivers that a pipeline may have. */
    int maxDrivers();

    /**
     * Whether a pipeline that this node starts now is {@link Pipeline#isGrouped grouped}: it is if the node's split input
     * is, or a source that it has compiled.
     */
    boolean isGrouped();

    /** Compiles a source of this node, or an equivalent rewrite of it, and returns its open pipeline. */
    Pipeline compile(PlanNode source);

    /** Starts a pipeline with the operator that produces its rows. */
    Pipeline start(int driverCount, String name, OperatorFactory source);

    /**
     * Starts an ungrouped pipeline of one driver, which has no rows and whose input ends when all groups are complete. It
     * is for a plan's root that has ended its grouped source, and has something to do once for the task.
     */
    Pipeline startAfterGroups();

    /**
     * Declares state that the drivers of {@code producer} fill, and that the operators of this node and of the nodes below
     * it may use. The engine makes it once the whole plan is compiled, and closes it once, when all those operators are
     * closed, so closing never races with one.
     *
     * <p>If the producer is grouped, each group has its own state, which ungrouped operators cannot reach. If not, all
     * groups use the same one, and it stays open until the last of them has ended.
     */
    <T extends AutoCloseable> Shared<T> share(Pipeline producer, Function<NodeContext, T> state);

    /** Declares state for the drivers of the pipeline that this node starts next. */
    <T extends AutoCloseable> Shared<T> share(Function<NodeContext, T> state);

    /**
     * Ties an effect to the task's outcome. A task takes one, since two could not be made atomic: a second is {@code
     * INVALID_PLAN}. It is called once for the task, whatever its groups and barriers.
     */
    void commitOnFinish(Commit commit);

    /** The task's one snapshot of a table. The task closes it. */
    TableSnapshot snapshot(Table table);

    /**
     * A queue of the splits that a table lists. The function is called once, for the first operator that asks, and the
     * queue closes the source that it gives.
     */
    Shared<SplitQueue> listedSplits(Function<OperatorContext, SplitSource> source);

    /** The queue that the host feeds under this node's {@link PlanNode#splitInput}. */
    Shared<SplitQueue> hostSplits();
}
