package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How large a plan is. Rewrites and the compiler recurse through a plan's tree, so limits on this bound their stack and
 * their time. A node object counts at each place where it occurs, since a small plan can stand for a huge tree.
 */
public record PlanSize(PlanNode plan, int depth, int nodes) {
    private static final int MAX_DEPTH = 1_200;
    private static final int MAX_NODES = 50_000;

    /**
     * Measures a plan, or refuses it. It walks a level at a time, with no recursion, and stops at the limits and at the
     * parts whose size is known.
     */
    public static PlanSize of(PlanNode plan, PlanSize... knownParts) {
        int depth = 0;
        int nodes = 0;
        List<PlanNode> level = List.of(plan);
        for (int above = 0; !level.isEmpty(); above++) {
            List<PlanNode> below = new ArrayList<>(2);
            for (PlanNode node : level) {
                PlanSize known = find(node, knownParts);
                depth = Math.max(depth, above + (known == null ? 1 : known.depth));
                nodes += known == null ? 1 : known.nodes;
                if (known == null) {
                    below.addAll(node.sources());
                }
                check(depth, nodes + below.size());
            }
            level = below;
        }
        return new PlanSize(plan, depth, nodes);
    }

    static void check(int depth, int nodes) {
        if (depth > MAX_DEPTH || nodes > MAX_NODES) {
            throw new SluiceException(
                    LIMIT_EXCEEDED,
                    "a plan may be " + MAX_DEPTH + " nodes deep, and have " + MAX_NODES
                            + " in all, counting each use of a shared part. Run a part of it first, into a table.");
        }
    }

    private static @Nullable PlanSize find(PlanNode node, PlanSize[] parts) {
        for (PlanSize part : parts) {
            if (part.plan == node) {
                return part;
            }
        }
        return null;
    }
}
