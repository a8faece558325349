package dev.sluice.plan;

import dev.sluice.connector.Split;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;

/** The splits of one source node, which its drivers take in turn. Thread-safe; implemented by the engine. */
public interface SplitQueue {
    /** Takes the next split for an operator. It never waits. */
    Next take(OperatorContext asker);

    /** The answer to {@link #take}. */
    sealed interface Next {}

    /** A split, which is now the caller's alone. */
    record Ready(Split split) implements Next {}

    /** No split yet. */
    record Waiting(Blocked blocked) implements Next {}

    /** No split ever again. */
    record Ended() implements Next {}
}
