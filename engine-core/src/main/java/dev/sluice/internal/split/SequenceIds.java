package dev.sluice.internal.split;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The sequence ids seen so far. They are kept as ranges, so ids that leave no gaps take constant space. One thread. */
final class SequenceIds {
    private final NavigableMap<Long, Long> lastByFirst = new TreeMap<>();

    boolean contains(long id) {
        Map.Entry<Long, Long> below = lastByFirst.floorEntry(id);
        return below != null && id <= below.getValue();
    }

    /** Adds an id that is not there yet. */
    void add(long id) {
        Map.Entry<Long, Long> below = lastByFirst.floorEntry(id);
        long first = below != null && below.getValue() == id - 1 ? below.getKey() : id;
        Long lastAbove = id == Long.MAX_VALUE ? null : lastByFirst.remove(id + 1);
        lastByFirst.put(first, lastAbove != null ? lastAbove : id);
    }
}
