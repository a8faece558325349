package dev.sluice.internal.sort;

import dev.sluice.expression.SortKey;
import dev.sluice.plan.PlanNode;
import java.util.List;

public final class OrderByNode {
    public static PlanNode of(PlanNode source, List<SortKey> keys) {
        throw new UnsupportedOperationException();
    }
}
