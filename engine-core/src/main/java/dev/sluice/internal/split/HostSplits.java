package dev.sluice.internal.split;

import static dev.sluice.error.ErrorCode.INVALID_STATE;

import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.SplitQueue;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** The splits that the host feeds to one plan node. Thread-safe. */
public final class HostSplits implements SplitQueue {
    private final String input;
    private final Signal changed;

    // Guarded by this.
    private final Queue<Split> splits = new ArrayDeque<>();
    private boolean ended;
    private boolean closed;

    public HostSplits(String input, TaskContext task) {
        this.input = input;
        this.changed = task.newSignal(this);
    }

    public void add(Split split) {
        boolean wanted;
        synchronized (this) {
            wanted = !closed;
            if (wanted && ended) {
                throw new SluiceException(INVALID_STATE, "a split came for \"" + input + "\" after noMoreSplits");
            }
            if (wanted) {
                splits.add(split);
            }
        }
        if (wanted) {
            changed.fire();
        } else {
            UnreadSplits.discard(List.of(split));
        }
    }

    void close() {
        List<Split> unread;
        synchronized (this) {
            closed = true;
            unread = List.copyOf(splits);
            splits.clear();
        }
        UnreadSplits.discard(unread);
    }

    public void end() {
        synchronized (this) {
            ended = true;
        }
        changed.fire();
    }

    @Override
    public synchronized Next take(OperatorContext asker) {
        Split split = splits.poll();
        if (split != null) {
            return new Ready(split);
        }
        return ended ? new Ended() : new Waiting(new Blocked(BlockingReason.SPLIT, changed.next()));
    }
}
