package dev.sluice.internal.project;

import dev.sluice.expression.Expression;
import dev.sluice.plan.PlanNode;

public final class FilterNode {
    public static PlanNode of(PlanNode source, Expression predicate) {
        throw new UnsupportedOperationException();
    }
}
