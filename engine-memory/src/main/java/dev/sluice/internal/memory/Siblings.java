package dev.sluice.internal.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The children of one pool, linked through their own entries: a task has a dozen pools and an engine may have ten
 * thousand tasks, so joining and leaving must be cheap in both time and heap. Thread-safe.
 */
final class Siblings {
    // Guarded by this, as are the links of the entries.
    private @Nullable Entry first;

    /** A pool's place among its siblings. */
    static final class Entry {
        private final Pool pool;
        private @Nullable Entry previous;
        private @Nullable Entry next;

        Entry(Pool pool) {
            this.pool = pool;
        }
    }

    synchronized void add(Entry entry) {
        entry.next = first;
        if (first != null) {
            first.previous = entry;
        }
        first = entry;
    }

    /** Does nothing if the entry has already left. */
    synchronized void remove(Entry entry) {
        if (entry.previous != null) {
            entry.previous.next = entry.next;
        } else if (first == entry) {
            first = entry.next;
        }
        if (entry.next != null) {
            entry.next.previous = entry.previous;
        }
        entry.previous = null;
        entry.next = null;
    }

    synchronized List<Pool> toList() {
        List<Pool> pools = new ArrayList<>();
        for (Entry entry = first; entry != null; entry = entry.next) {
            pools.add(entry.pool);
        }
        return pools;
    }
}
