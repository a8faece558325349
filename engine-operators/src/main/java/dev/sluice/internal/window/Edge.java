package dev.sluice.internal.window;

import java.util.function.Function;

/** One bound of a frame, checked against its window. Immutable. */
@FunctionalInterface
interface Edge {
    /** Sets, for each row, the first row of its frame or the row after the last. It lies within the partition. */
    void find(Segment segment, Places rows, int[] edges);

    static Edge copying(Function<Places, int[]> known) {
        return (segment, rows, edges) -> System.arraycopy(known.apply(rows), 0, edges, 0, rows.count);
    }

    /** That many rows on from the current one. */
    static Edge atDistance(long distance) {
        return (segment, rows, edges) -> {
            for (int i = 0; i < rows.count; i++) {
                long row = rows.first + i + distance;
                edges[i] = (int) Math.max(rows.partitionStarts[i], Math.min(rows.partitionEnds[i], row));
            }
        };
    }
}
