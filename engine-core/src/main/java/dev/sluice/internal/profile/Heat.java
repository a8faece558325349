package dev.sluice.internal.profile;

import dev.sluice.task.NodeStats;
import dev.sluice.task.WorkStats;
import java.util.List;

/** Weighs a node's time against that of the whole plan. */
final class Heat {
    private static final double HOT_SHARE = 0.15;
    private static final double WARM_SHARE = 0.05;

    private final long planNanos;

    Heat(List<NodeStats> nodes) {
        this.planNanos = nodes.stream().mapToLong(node -> node.time().toNanos()).sum();
    }

    double share(WorkStats work) {
        return (double) work.time().toNanos() / Math.max(1, planNanos);
    }

    String styleClass(WorkStats work) {
        double share = share(work);
        if (share >= HOT_SHARE) {
            return "hot";
        }
        return share >= WARM_SHARE ? "warm" : "cool";
    }
}
