package dev.sluice.internal.operator;

import dev.sluice.plan.PlanNode;
import java.util.Set;

/**
 * A plan node that can be rewritten to do less. Both rewrites return a copy, pass themselves on to the sources, and
 * stop at a user's node, about which nothing is known. Nodes refer to columns by name, so neither disturbs a parent.
 */
public interface BuiltInNode extends PlanNode {
    /** A node with the same rows that has the {@code needed} columns, in their present order, and perhaps others. */
    PlanNode prune(Set<String> needed);

    /**
     * A node with the same columns that may leave out rows which the filter rejects. A node passes the filter to a source
     * only if that cannot change or add any other row of its own output.
     */
    default PlanNode accept(RuntimeFilter filter) {
        return this;
    }

    static PlanNode prune(PlanNode node, Set<String> needed) {
        return node instanceof BuiltInNode builtIn ? builtIn.prune(needed) : node;
    }

    static PlanNode push(PlanNode node, RuntimeFilter filter) {
        return node instanceof BuiltInNode builtIn ? builtIn.accept(filter) : node;
    }
}
