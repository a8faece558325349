package dev.sluice.plan;

import java.util.Objects;

/** A plan as one task runs it. Immutable. */
public final class PlanFragment {
    private final PlanNode root;

    private PlanFragment(PlanNode root) {
        this.root = Objects.requireNonNull(root, "root");
    }

    public static PlanFragment of(PlanNode root) {
        return new PlanFragment(root);
    }

    public PlanNode root() {
        return root;
    }
}
