package dev.sluice.internal.split;

import dev.sluice.connector.Split;
import dev.sluice.internal.wait.TaskLock;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells splits that nobody will read them. */
final class UnreadSplits {
    private static final Logger LOG = LoggerFactory.getLogger(UnreadSplits.class);

    private UnreadSplits() {}

    static void discard(TaskLock.Held held, Split split) {
        held.afterUnlock(() -> discard(List.of(split)));
    }

    /** Called outside any lock. A failure is only logged: the task may be long complete, and the other splits must still be told. */
    static void discard(Collection<Split> splits) {
        for (Split split : splits) {
            try {
                split.discard();
            } catch (RuntimeException | Error e) {
                LOG.warn("Split.discard of {} failed", split.getClass().getName(), e);
            }
        }
    }
}
