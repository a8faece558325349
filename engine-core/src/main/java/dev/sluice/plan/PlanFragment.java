package dev.sluice.plan;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Arguments;
import java.util.Objects;
import java.util.Set;

/** A plan and how one task runs it: all at once, or one group of splits at a time. Immutable. */
public final class PlanFragment {
    private static final int MAX_GROUPS = 1 << 20;

    private final PlanNode root;
    private final Set<String> groupedInputs;
    private final int groups;
    private final int concurrentGroups;

    private PlanFragment(PlanNode root, Set<String> groupedInputs, int groups, int concurrentGroups) {
        this.root = Objects.requireNonNull(root, "root");
        this.groupedInputs = groupedInputs;
        this.groups = groups;
        this.concurrentGroups = concurrentGroups;
    }

    /** A fragment that is not grouped. */
    public static PlanFragment of(PlanNode root) {
        return new PlanFragment(root, Set.of(), 0, 0);
    }

    /**
     * A fragment whose splits under {@code inputs} each belong to a group, numbered from 0. The nodes above those inputs
     * run once for each group, and see only its rows; at most {@code concurrentGroups} run at a time.
     */
    public static PlanFragment grouped(PlanNode root, Set<String> inputs, int groups, int concurrentGroups) {
        if (inputs.isEmpty()) {
            throw new SluiceException(INVALID_ARGUMENT, "a grouped fragment needs at least one grouped split input");
        }
        return new PlanFragment(
                root,
                Set.copyOf(inputs),
                Arguments.upTo("groups", groups, MAX_GROUPS),
                Arguments.upTo("concurrentGroups", concurrentGroups, MAX_GROUPS));
    }

    /** The node whose rows are the task's results. */
    public PlanNode root() {
        return root;
    }

    /** The split inputs that are grouped; empty if the fragment is not. */
    public Set<String> groupedInputs() {
        return groupedInputs;
    }

    /** How many groups there are; 0 if the fragment is not grouped. */
    public int groupCount() {
        return groups;
    }

    /** The most groups that run at a time; 0 if the fragment is not grouped. */
    public int concurrentGroups() {
        return concurrentGroups;
    }
}
