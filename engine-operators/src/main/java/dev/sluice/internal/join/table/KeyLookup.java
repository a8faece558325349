package dev.sluice.internal.join.table;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/** Finds the first build row for each row of a probe block. Valid while its table is open. One thread. */
public final class KeyLookup {
    private static final int[] ONLY_CHANNEL = {0};

    private final StoredKeys keys;
    private final KeyCoding.Encoder encoder;
    private final KeyIndex index;
    private final int[] keyChannels;

    /** The index, if what it finds has to be compared with the probe's keys. */
    private final @Nullable HashIndex inexactIndex;

    private final DictionaryAnswers dictionaryAnswers = new DictionaryAnswers(this::findEntries);
    private final Decoded scratch = new Decoded();
    private final StringComparison strings = new StringComparison();
    private int[] firstRows = {};

    KeyLookup(StoredKeys keys, KeyCoding coding, KeyIndex index, int[] keyChannels) {
        this.keys = keys;
        this.encoder = coding.newEncoder();
        this.index = index;
        this.keyChannels = keyChannels;
        this.inexactIndex = coding.isExact() ? null : (HashIndex) index;
    }

    /** For each row, the id of a build row with an equal key, or {@code NO_ROW}. The next call reuses the array. */
    public int[] find(Block probe) {
        int count = probe.rowCount();
        firstRows = firstRows.length < count ? new int[Math.max(count, 2 * firstRows.length)] : firstRows;
        if (keyChannels.length != 1) {
            return find(probe, keyChannels, firstRows);
        }
        Vector key = probe.column(keyChannels[0]);
        int[] byEntry = dictionaryAnswers.of(key, count);
        return byEntry != null
                ? Rows.compose(byEntry, scratch.set(key).positions(), count, firstRows)
                : find(probe, keyChannels, firstRows);
    }

    private int[] findEntries(FlatVector dictionary) {
        RowType type = RowType.of("key", dictionary.type());
        try (Block entries = new Block(type, new Vector[] {dictionary.retain()}, dictionary.size())) {
            return find(entries, ONLY_CHANNEL, new int[dictionary.size()]);
        }
    }

    private int[] find(Block probe, int[] channels, int[] ids) {
        long[] codes = encoder.encode(probe, channels);
        index.find(codes, probe.rowCount(), ids, scratch);
        if (inexactIndex != null && !allEqual(probe, channels, ids)) {
            findAmongCollisions(inexactIndex, probe, channels, codes, ids);
        }
        return ids;
    }

    private boolean allEqual(Block probe, int[] channels, int[] ids) {
        for (int key = 0; key < channels.length; key++) {
            if (!keys.allEqual(key, scratch.set(probe.column(channels[key])), ids, strings)) {
                return false;
            }
        }
        return true;
    }

    /** Different keys share a hash so seldom that the whole block can be done again, a row at a time. */
    private void findAmongCollisions(HashIndex hashes, Block probe, int[] channels, long[] codes, int[] ids) {
        for (int i = 0; i < probe.rowCount(); i++) {
            int row = i;
            if (ids[row] != NO_ROW) {
                ids[row] = hashes.findWhere(codes[row], id -> keys.equal(id, probe, channels, row));
            }
        }
    }
}
