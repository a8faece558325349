package dev.sluice.internal.window;

/** The frames of a batch of rows. Each is from its start to before its end, which is never less. One thread. */
final class Frames {
    private final Segment segment;
    private final Framing framing;
    int[] starts = {};
    int[] ends = {};

    Frames(Segment segment, Framing framing) {
        this.segment = segment;
        this.framing = framing;
    }

    void find(Places rows) {
        if (starts.length < rows.count) {
            starts = new int[rows.count];
            ends = new int[rows.count];
        }
        framing.start().find(segment, rows, starts);
        framing.end().find(segment, rows, ends);
        for (int i = 0; i < rows.count; i++) {
            ends[i] = Math.max(starts[i], ends[i]);
        }
    }

    /** Finds the frames and lists them, once for each run of rows that share one; returns the index of each row's. */
    int[] findDistinct(Places rows, Spans distinct) {
        find(rows);
        int[] indices = new int[rows.count];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = distinct.add(rows.partitionStarts[i], starts[i], ends[i]);
        }
        return indices;
    }
}
