package dev.sluice.internal.memory;

import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The address ranges of all live buffers, kept only while {@link Memory#CHECKED} is on, so that a kernel that strays
 * fails a test and not the JVM. Ranges may overlap, since one Arrow buffer can be imported many times.
 */
final class LiveRanges {
    private static final ConcurrentSkipListMap<Range, Range> LIVE = new ConcurrentSkipListMap<>(
            Comparator.<Range>comparingLong(range -> range.start).thenComparingLong(range -> range.end));

    /** Recent hits by address. Races on it are harmless, because a hit is checked again. */
    private static final Range[] RECENT = new Range[4096];

    private static final class Range {
        final long start;
        final long end;
        volatile int holders;

        Range(long start, long end) {
            this.start = start;
            this.end = end;
        }

        boolean covers(long address, long bytes) {
            return start <= address && address + bytes <= end && holders > 0;
        }
    }

    private LiveRanges() {}

    static synchronized void add(long address, long bytes) {
        Range range = LIVE.computeIfAbsent(new Range(address, address + bytes), key -> key);
        range.holders = range.holders + 1;
    }

    static synchronized void remove(long address, long bytes) {
        LIVE.computeIfPresent(new Range(address, address + bytes), (key, range) -> {
            range.holders = range.holders - 1;
            return range.holders == 0 ? null : range;
        });
    }

    static void check(long address, long bytes) {
        int slot = (int) (((address >>> 7) * 0x9E3779B97F4A7C15L) >>> 52);
        Range recent = RECENT[slot];
        if (bytes == 0 || (bytes > 0 && recent != null && recent.covers(address, bytes))) {
            return;
        }
        Map<Range, Range> candidates =
                LIVE.headMap(new Range(address, Long.MAX_VALUE)).descendingMap();
        for (Range range : candidates.keySet()) {
            if (bytes > 0 && range.covers(address, bytes)) {
                RECENT[slot] = range;
                return;
            }
        }
        throw new AssertionError(bytes + " bytes at 0x" + Long.toHexString(address) + " are in no live buffer");
    }
}
