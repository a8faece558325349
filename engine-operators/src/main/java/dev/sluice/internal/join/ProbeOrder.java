package dev.sluice.internal.join;

import dev.sluice.internal.aggregate.AggregateNode;
import dev.sluice.internal.exchange.LocalExchangeNode;
import dev.sluice.internal.limit.LimitNode;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.ReadsInOrder;
import dev.sluice.internal.sort.OrderByNode;
import dev.sluice.internal.sort.PartialOrderByNode;
import dev.sluice.internal.sort.TopNNode;
import dev.sluice.internal.window.TopNPerGroupNode;
import dev.sluice.internal.window.WindowNode;
import dev.sluice.plan.PlanNode;
import java.util.List;

/**
 * Works out whether a plan depends on a hash join's keeping the order of its probe rows. Spilling loses that order, so such
 * a join does not spill.
 */
final class ProbeOrder {
    private ProbeOrder() {}

    /** It does below a step that needs ordered input, and where sorted rows can reach a limit or the result. */
    static boolean matters(List<PlanNode> pathToRoot) {
        boolean isSorted = isSorted(pathToRoot.get(0).sources().get(0));
        for (int i = 1; i < pathToRoot.size(); i++) {
            PlanNode reader = pathToRoot.get(i);
            if (needsOrder(reader) || (isSorted && seesOrder(reader))) {
                return true;
            }
            if (sorts(reader) || losesOrder(reader) || isBuildSide(pathToRoot.get(i - 1), reader)) {
                return false;
            }
        }
        return isSorted;
    }

    private static boolean isSorted(PlanNode probe) {
        PlanNode node = probe;
        while (!sorts(node) && !losesOrder(node) && !node.sources().isEmpty()) {
            node = node.sources().get(0);
        }
        return sorts(node);
    }

    /** Nothing is known of a user's node. */
    private static boolean seesOrder(PlanNode node) {
        return node instanceof LimitNode || !(node instanceof BuiltInNode);
    }

    private static boolean sorts(PlanNode node) {
        return node instanceof OrderByNode
                || node instanceof PartialOrderByNode
                || node instanceof TopNNode
                || needsOrder(node);
    }

    private static boolean needsOrder(PlanNode node) {
        return node instanceof ReadsInOrder reader && reader.needsOrder();
    }

    private static boolean losesOrder(PlanNode node) {
        return node instanceof AggregateNode
                || node instanceof WindowNode
                || node instanceof TopNPerGroupNode
                || (node instanceof LocalExchangeNode exchange && !exchange.isGather());
    }

    @SuppressWarnings("ReferenceEquality") // Equal plans may be on both sides.
    private static boolean isBuildSide(PlanNode node, PlanNode reader) {
        return reader instanceof HashJoinNode
                && reader.sources().get(1) == node
                && reader.sources().get(0) != node;
    }
}
