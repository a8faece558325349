package dev.sluice.plan;

import dev.sluice.type.RowType;
import java.util.List;
import java.util.Optional;

/**
 * One step of a query, with the steps that feed it. A plan is an immutable value: any number of tasks, on any number of
 * engines, may run it at once.
 */
public interface PlanNode {
    RowType outputType();

    List<PlanNode> sources();

    /** One line for printed plans and errors, such as {@code Aggregate[by region]}. It holds no data values. */
    String label();

    /** The name under which the host feeds this node with splits, if it does. */
    default Optional<String> splitInput() {
        return Optional.empty();
    }

    /**
     * Compiles this node for one task: compiles its sources through the builder, adds its own operators, and returns the
     * open pipeline that carries its output. Every other pipeline that it starts or is given, it ends.
     */
    Pipeline addTo(PipelineBuilder builder);
}
