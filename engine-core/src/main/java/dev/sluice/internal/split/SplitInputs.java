package dev.sluice.internal.split;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_STATE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.text.Names;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A task's split inputs by name, and whether a barrier can drain its plan. Both come from the plan itself, as splits and
 * barriers may arrive before it compiles. The set is fixed; each input is guarded by the task lock.
 */
final class SplitInputs {
    private final Map<String, SplitInput> inputs = new TreeMap<>();
    private final @Nullable PlanNode undrainable;

    SplitInputs(PlanFragment fragment) {
        PlanNode obstacle = null;
        Set<PlanNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<PlanNode> pending = new ArrayDeque<>(List.of(fragment.root()));
        while (!pending.isEmpty()) {
            PlanNode node = pending.pop();
            if (seen.add(node)) {
                node.splitInput().ifPresent(name -> {
                    int groups = fragment.groupedInputs().contains(name) ? fragment.groupCount() : 0;
                    inputs.put(name, new SplitInput(name, groups));
                });
                pending.addAll(node.sources());
                obstacle = obstacle == null && !drains(node) ? node : obstacle;
            }
        }
        undrainable = obstacle;
        fragment.groupedInputs().forEach(this::named);
    }

    SplitInput named(String name) {
        SplitInput input = inputs.get(Objects.requireNonNull(name, "input"));
        if (input == null) {
            throw new SluiceException(INVALID_ARGUMENT, Names.notFound("split input", name, inputs.keySet()));
        }
        return input;
    }

    Collection<SplitInput> all() {
        return inputs.values();
    }

    void checkDrainable() {
        if (undrainable != null) {
            String reason =
                    undrainable.sources().isEmpty() && undrainable.splitInput().isEmpty()
                            ? "its rows do not come from splits that the host adds"
                            : "it cannot start afresh after one";
            throw new SluiceException(INVALID_STATE, "a barrier cannot drain " + undrainable.label() + ": " + reason);
        }
    }

    /** A leaf that the host does not feed would give all its rows again after each barrier. */
    private static boolean drains(PlanNode node) {
        return node.canDrain()
                && (node.splitInput().isPresent() || !node.sources().isEmpty());
    }
}
