package dev.sluice.spark.internal.step;

import dev.sluice.dsl.PlanBuilder;
import java.io.Serializable;

/**
 * One of Spark's operators that has a single input. A Sluice plan cannot be serialized, so executors are sent steps, which
 * hold Spark's expressions, and make the plan from them. Spark's driver makes it once too, to learn whether it can be made.
 */
@FunctionalInterface
public interface Step extends Serializable {
    /**
     * Input and result have the columns that {@link dev.sluice.spark.internal.expression.Attributes#rowType} gives for the
     * operator's child and for the operator, in any order.
     *
     * @throws dev.sluice.spark.internal.expression.Unsupported if Sluice would not give Spark's answer
     */
    PlanBuilder after(PlanBuilder input);
}
