package dev.sluice.bench.harness;

import dev.sluice.plan.PlanNode;
import java.util.List;

/**
 * A question with a hand-built plan.
 *
 * @param id the number or name that reports show
 * @param plan what Sluice runs
 * @param sql what the peer runs; it gives the plan's columns in the same order
 * @param orderedBy the result's sort columns; empty if its order is open
 */
public record Query(Object id, PlanNode plan, String sql, List<String> orderedBy) implements Question {
    /** The positions of the sort columns. */
    public List<Integer> sortColumns() {
        return orderedBy.stream().map(plan.outputType()::indexOf).toList();
    }
}
