package dev.sluice.internal.split;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The host's splits for one generation, by input. A queue is made when it is first named. Thread-safe. */
final class SplitQueues {
    private final Map<String, HostSplits> queues = new HashMap<>();

    synchronized HostSplits of(String input) {
        return queues.computeIfAbsent(input, name -> new HostSplits());
    }

    /** Discards the splits that are queued. Called outside the task lock. */
    void close() {
        List<HostSplits> all;
        synchronized (this) {
            all = List.copyOf(queues.values());
        }
        all.forEach(HostSplits::close);
    }
}
