package dev.sluice.internal.exchange;

import dev.sluice.plan.PlanNode;
import java.util.List;

public final class LocalExchangeNode {
    public static PlanNode gather(PlanNode source) {
        throw new UnsupportedOperationException();
    }

    public static PlanNode hash(PlanNode source, List<String> keys) {
        throw new UnsupportedOperationException();
    }

    public static PlanNode roundRobin(PlanNode source) {
        throw new UnsupportedOperationException();
    }
}
