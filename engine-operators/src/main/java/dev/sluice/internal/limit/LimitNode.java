package dev.sluice.internal.limit;

import dev.sluice.plan.PlanNode;

public final class LimitNode {
    public static PlanNode of(PlanNode source, long offset, long count) {
        throw new UnsupportedOperationException();
    }
}
