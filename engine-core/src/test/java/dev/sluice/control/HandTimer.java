package dev.sluice.control;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Delayed;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A timer whose time moves only when a test says so, and whose entries run on the test's thread. */
final class HandTimer extends ScheduledThreadPoolExecutor {
    private final List<Entry> entries = new CopyOnWriteArrayList<>();
    private long now;

    HandTimer() {
        super(0);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable action, long delay, TimeUnit unit) {
        Entry entry = new Entry(action, now + unit.toNanos(delay));
        entries.add(entry);
        return entry;
    }

    void advance(Duration time) {
        now += time.toNanos();
        entries.stream().filter(entry -> entry.due <= now).forEach(Entry::run);
    }

    long pending() {
        return entries.stream().filter(entry -> !entry.isDone()).count();
    }

    private final class Entry extends FutureTask<Void> implements ScheduledFuture<Void> {
        final long due;

        Entry(Runnable action, long due) {
            super(action, null);
            this.due = due;
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(due - now, TimeUnit.NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
        }
    }
}
