package dev.sluice.plan;

import dev.sluice.connector.Split;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** The splits of one source node, which its drivers take in turn. Thread-safe; implemented by the engine. */
public interface SplitQueue {
    /** Takes the next split for an operator. It never waits. */
    Next take(OperatorContext asker);

    /** A split, or else what to wait for, or neither when no split will ever come. Implemented by the engine. */
    interface Next {
        /** The split, which is now the caller's alone; null if there is none now. */
        @Nullable
        Split split();

        /** What to wait for before asking again; null if there is a split, and at the end. */
        @Nullable
        Blocked blocked();
    }
}
