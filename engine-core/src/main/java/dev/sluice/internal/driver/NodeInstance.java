package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.OPERATOR_FAILED;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.memory.Pool;
import dev.sluice.operator.NodeContext;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.SplitQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One plan node in one generation: its shared state, and the count of who may still reach it. Built by the thread that
 * starts the generation; after that only the two counts change.
 *
 * <p>Shared state can be reached by the operators of its node and of the nodes below. An instance therefore counts its own
 * open operators and its open sources, and closes its state when the last of them is gone: never under an operator, and
 * without waiting for the rest of the query.
 */
public final class NodeInstance implements NodeContext {
    private final NodeScope scope;
    private final Generation generation;
    private final @Nullable NodeInstance parent;
    private final @Nullable Object[] states;

    /** Starts at one, for the thread that builds it. */
    private final AtomicInteger users = new AtomicInteger(1);

    private final AtomicInteger outputUsers = new AtomicInteger();

    NodeInstance(NodeScope scope, Generation generation, @Nullable NodeInstance parent) {
        this.scope = scope;
        this.generation = generation;
        this.parent = parent;
        this.states = new Object[scope.states().size()];
        if (parent != null) {
            parent.users.incrementAndGet();
        }
    }

    @Override
    public TaskContext task() {
        return generation.task();
    }

    @Override
    public Pool memory() {
        return scope.memory();
    }

    /** The splits that the host gives this generation under a name. */
    public SplitQueue hostSplits(String input) {
        return generation.hostSplits(input);
    }

    /** For the ungrouped generation: completes when no group runs or will run. */
    public CompletableFuture<?> groupsEnded() {
        return generation.groupsEnded();
    }

    NodeScope scope() {
        return scope;
    }

    void createStates() {
        for (SharedState<?> state : scope.states()) {
            if (state.grouped() == generation.isGroup()) {
                states[state.index()] = state.create(this);
            }
        }
    }

    <T> T resolve(Shared<T> handle) {
        if (handle instanceof SharedState<T> state && state.owner().encloses(scope)) {
            NodeInstance owner = generation.ownerOf(state);
            if (owner != null) {
                return owner.valueOf(state);
            }
        }
        throw new SluiceException(
                INVALID_PLAN,
                "shared state is for the operators of the node that declared it, and of the nodes below;"
                        + " a group's state is for that group's");
    }

    /** Counts one more user of the state; {@code ofOutput} if it also needs the pipelines that feed this node. */
    void retain(boolean ofOutput) {
        users.incrementAndGet();
        if (ofOutput) {
            outputUsers.incrementAndGet();
        }
    }

    /** Gives up one use. It climbs in a loop, since a plan may be deeper than the stack. */
    void release(boolean ofOutput) {
        if (ofOutput && outputUsers.decrementAndGet() == 0) {
            scope.feeders().forEach(generation::stopDrivers);
        }
        for (NodeInstance node = this; node.users.decrementAndGet() == 0; node = node.parent) {
            node.closeStates();
            if (node.parent == null) {
                generation.ended();
                return;
            }
        }
    }

    void fail(SluiceException error) {
        generation.fail(error);
    }

    @SuppressWarnings("unchecked") // The state's own maker filled its place.
    private <T> T valueOf(SharedState<T> state) {
        T value = (T) states[state.index()];
        if (value == null) {
            throw new SluiceException(USE_AFTER_CLOSE, "the shared state of " + scope + " is closed");
        }
        return value;
    }

    private void closeStates() {
        for (int i = states.length - 1; i >= 0; i--) {
            Object state = states[i];
            states[i] = null;
            try {
                if (state instanceof AutoCloseable closeable) {
                    closeable.close();
                }
            } catch (Throwable e) {
                fail(Failures.at("closing the shared state of " + scope, OPERATOR_FAILED, e));
            }
        }
    }
}
