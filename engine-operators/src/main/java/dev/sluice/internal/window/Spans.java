package dev.sluice.internal.window;

import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;

/** Runs of rows, or of the nodes of one level of a {@link StateTree}, with no two equal ones in a row. One thread. */
final class Spans {
    /** Where the partition of each begins. */
    final int[] origins;

    final int[] starts;
    final int[] ends;
    int count;

    Spans(int capacity) {
        this.origins = new int[capacity];
        this.starts = new int[capacity];
        this.ends = new int[capacity];
    }

    /** Returns the index of the span, which is added unless it is the last one again. */
    int add(int origin, int start, int end) {
        if (count == 0 || starts[count - 1] != start || ends[count - 1] != end) {
            origins[count] = origin;
            starts[count] = start;
            ends[count++] = end;
        }
        return count - 1;
    }

    int length(int span) {
        return ends[span] - starts[span];
    }

    /** From a borrowed value for each span, that of each row, given the indices that {@link #add} returned. */
    Vector spread(Vector values, int[] indices) {
        return count == indices.length ? values.retain() : new Selection(indices, indices.length).applyTo(values);
    }
}
