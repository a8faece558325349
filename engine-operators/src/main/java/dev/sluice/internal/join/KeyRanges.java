package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.table.KeyRange;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import java.util.Arrays;

/** The range of each key among some of a join's build rows. One thread at a time. */
final class KeyRanges {
    private final int[] channels;
    private final KeyRange[] ranges;
    private final Decoded values = new Decoded();

    KeyRanges(JoinColumns columns) {
        this.channels = columns.storedKeyChannels;
        this.ranges = new KeyRange[channels.length];
        Arrays.fill(ranges, KeyRange.NONE);
    }

    void add(Block storedRows) {
        Arrays.setAll(ranges, key -> ranges[key].with(values.set(storedRows.column(channels[key]))));
    }

    void add(KeyRanges other) {
        Arrays.setAll(ranges, key -> ranges[key].with(other.ranges[key]));
    }

    KeyRange of(int key) {
        return ranges[key];
    }
}
