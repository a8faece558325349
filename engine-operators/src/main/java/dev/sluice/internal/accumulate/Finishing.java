package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The making of one column of results, which takes several steps if a group is large. One thread. */
@FunctionalInterface
public interface Finishing extends AutoCloseable {
    /** Does a bounded amount of work, and hands over the results if that completes them. */
    @Nullable
    Vector step();

    /** Takes every step that is left. */
    default Vector complete() {
        Vector results = step();
        while (results == null) {
            results = step();
        }
        return results;
    }

    @Override
    default void close() {}
}
