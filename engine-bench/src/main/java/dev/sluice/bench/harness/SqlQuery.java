package dev.sluice.bench.harness;

import dev.sluice.plan.PlanNode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A question that both engines get as the same text.
 *
 * @param planner turns the text into Sluice's plan, which is timed apart
 * @param handBuilt a plan for the same answer, to time by turns with that one
 */
public record SqlQuery(
        Object id,
        String sql,
        Function<String, PlanNode> planner,
        @Nullable PlanNode handBuilt) implements Question {}
