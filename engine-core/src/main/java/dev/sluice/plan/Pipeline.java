package dev.sluice.plan;

import dev.sluice.operator.OperatorFactory;

/**
 * A chain of operators under construction, which some drivers will each run a copy of. Operators belong to the plan
 * node that is being compiled when they are added. Valid only inside {@link PlanNode#addTo}, on its thread; implemented
 * by the engine.
 */
public interface Pipeline {
    /** How many drivers will run it. Row order survives only in a pipeline of one. */
    int driverCount();

    /** Whether it runs once for each split group, with {@link #driverCount} drivers each time, or once for the task. */
    boolean isGrouped();

    /** Appends an operator, named for stats and errors; returns this pipeline. */
    Pipeline add(String name, OperatorFactory operator);

    /** Appends the operator that hands rows to another pipeline through shared state, and so completes this one. */
    void end(String name, OperatorFactory sink);
}
