package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;

/**
 * How large a plan may be. Rewrites and the compiler recurse through a plan's tree, so these limits bound their stack and
 * their time. A node object counts at each place where it occurs, since a small plan can stand for a huge tree.
 */
public final class PlanLimits {
    private static final int MAX_DEPTH = 1_200;
    private static final int MAX_NODES = 50_000;

    private PlanLimits() {}

    /** Gives a plan's depth, or refuses it. It walks a level at a time, with no recursion, and stops at the limits. */
    public static int check(PlanNode plan) {
        List<PlanNode> nodes = new ArrayList<>(List.of(plan));
        int next = 0;
        int depth = 0;
        while (next < nodes.size()) {
            depth++;
            for (int levelEnd = nodes.size(); next < levelEnd; next++) {
                check(depth, nodes.size());
                nodes.addAll(nodes.get(next).sources());
            }
        }
        return depth;
    }

    static void check(int depth, int nodes) {
        if (depth > MAX_DEPTH || nodes > MAX_NODES) {
            throw new SluiceException(
                    LIMIT_EXCEEDED,
                    "a plan may be " + MAX_DEPTH + " nodes deep, and have " + MAX_NODES
                            + " in all, counting each use of a shared part. Run a part of it first, into a table.");
        }
    }
}
