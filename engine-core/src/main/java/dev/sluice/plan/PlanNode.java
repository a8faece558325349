package dev.sluice.plan;

import dev.sluice.type.RowType;
import java.util.List;
import java.util.Optional;

/**
 * One step of a query, with the steps that feed it. A plan is an immutable value: any number of tasks, on any number of
 * engines, may run it at once.
 */
public interface PlanNode {
    /** The columns of the rows that this node gives. */
    RowType outputType();

    /** The nodes that feed this one; none for a leaf. */
    List<PlanNode> sources();

    /** One line for printed plans and errors, such as {@code Aggregate[by region]}. It holds no data values. */
    String label();

    /** The name under which the host feeds this node with splits, if it does. */
    default Optional<String> splitInput() {
        return Optional.empty();
    }

    /**
     * Whether a task barrier may pass this node. At a barrier its operators get the end of their input and are closed, with
     * their shared state; later splits get new ones. A node says true if that gives an answer that makes sense.
     */
    default boolean canDrain() {
        return false;
    }

    /**
     * Compiles this node for one task: compiles its sources through the builder, adds its own operators, and returns the
     * open pipeline that carries its output. Every other pipeline that it starts or is given, it ends.
     *
     * <p>The pipelines may run many times, once for each split group or barrier, so whatever changes while they run
     * belongs in an operator or in {@link PipelineBuilder#share shared state}.
     */
    Pipeline addTo(PipelineBuilder builder);
}
