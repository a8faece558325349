package dev.sluice.internal.aggregate;

import dev.sluice.expression.Aggregate;
import dev.sluice.plan.PlanNode;
import java.util.List;

public final class AggregateNode {
    public static PlanNode complete(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        throw new UnsupportedOperationException();
    }

    public static PlanNode partial(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        throw new UnsupportedOperationException();
    }

    public static PlanNode merge(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        throw new UnsupportedOperationException();
    }
}
