package dev.sluice.internal.task;

import dev.sluice.plan.PlanNode;
import java.util.List;

/** Tells a plan node that is being compiled what its rows are for. Every {@code PipelineBuilder} is one. */
public interface Ancestry {
    /** The node itself, then the node that reads it, and so on to the plan's root. */
    List<PlanNode> pathToRoot();
}
