package dev.sluice.internal.join;

import dev.sluice.plan.PlanNode;
import java.util.List;

public final class HashJoinNode {
    public static PlanNode inner(PlanNode probe, PlanNode build, List<String> probeKeys, List<String> buildKeys) {
        throw new UnsupportedOperationException();
    }
}
