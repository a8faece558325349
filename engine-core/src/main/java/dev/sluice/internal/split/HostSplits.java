package dev.sluice.internal.split;

import dev.sluice.connector.Split;
import dev.sluice.internal.wait.Signals;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Signal;
import dev.sluice.plan.SplitQueue;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** The splits that the host feeds to one plan node in one generation. Thread-safe. */
final class HostSplits implements SplitQueue, AutoCloseable {
    private final Signals signals = new Signals();
    private final Signal changed = signals.create(this);

    // Guarded by this.
    private final Queue<Split> splits = new ArrayDeque<>(2);
    private boolean ended;
    private boolean closed;

    synchronized void add(TaskLock.Held held, Split split) {
        if (closed) {
            UnreadSplits.discard(held, split);
        } else {
            splits.add(split);
            held.afterUnlock(changed::fire);
        }
    }

    synchronized void end(TaskLock.Held held) {
        ended = true;
        held.afterUnlock(changed::fire);
    }

    @Override
    public synchronized Next take(OperatorContext asker) {
        Split split = splits.poll();
        if (split != null) {
            return NextSplit.ready(split);
        }
        // Once splits may have been discarded, this must not look like the end of the input.
        return ended && !closed ? NextSplit.ENDED : NextSplit.after(changed.next());
    }

    /** Discards the splits that are queued, and those that come later. */
    @Override
    public void close() {
        List<Split> unread;
        synchronized (this) {
            closed = true;
            unread = List.copyOf(splits);
            splits.clear();
        }
        UnreadSplits.discard(unread);
        signals.settle();
    }
}
