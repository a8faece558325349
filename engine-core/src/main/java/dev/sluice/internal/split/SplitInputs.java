package dev.sluice.internal.split;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.text.Names;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.PlanNode;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A task's split inputs by name. They come from the plan itself, as splits may arrive before it compiles. Thread-safe. */
public final class SplitInputs {
    private final PlanNode root;
    private final TaskContext task;
    private volatile @Nullable Map<String, HostSplits> inputs;
    private boolean closed;

    public SplitInputs(PlanNode root, TaskContext task) {
        this.root = root;
        this.task = task;
    }

    public HostSplits named(String name) {
        Map<String, HostSplits> known = inputs();
        HostSplits splits = known.get(name);
        if (splits == null) {
            throw new SluiceException(INVALID_ARGUMENT, Names.notFound("split input", name, known.keySet()));
        }
        return splits;
    }

    /** Discards the splits that are queued, and those that come later. */
    public void close() {
        Map<String, HostSplits> known;
        synchronized (this) {
            closed = true;
            known = inputs;
        }
        if (known != null) {
            known.values().forEach(HostSplits::close);
        }
    }

    /** Found on first use: most plans have none, and should not pay for the walk. */
    private Map<String, HostSplits> inputs() {
        Map<String, HostSplits> known = inputs;
        if (known != null) {
            return known;
        }
        Map<String, HostSplits> found = find();
        synchronized (this) {
            if (inputs == null) {
                if (closed) {
                    found.values().forEach(HostSplits::close);
                }
                inputs = found;
            }
            return inputs;
        }
    }

    private Map<String, HostSplits> find() {
        Map<String, HostSplits> found = new TreeMap<>();
        Set<PlanNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<PlanNode> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            PlanNode node = pending.pop();
            if (seen.add(node)) {
                node.splitInput().ifPresent(name -> found.put(name, new HostSplits(name, task)));
                pending.addAll(node.sources());
            }
        }
        return found;
    }
}
