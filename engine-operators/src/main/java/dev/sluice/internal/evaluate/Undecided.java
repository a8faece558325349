package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.Rows;
import java.util.Deque;

/**
 * The rows that a CASE, COALESCE, AND or OR has no answer for yet, each with its slot in the result. Every argument
 * is evaluated for these rows alone, which is why an excluded row raises no error. One thread.
 */
final class Undecided implements AutoCloseable {
    private static final int[] NONE = {};

    private final Deque<Undecided> spares;
    private int[] rows = NONE;
    private int[] slots = NONE;
    private int count;
    private int[] keptRows = NONE;
    private int[] keptSlots = NONE;
    private int[] takenRows = NONE;
    private int[] takenSlots = NONE;

    Undecided(Deque<Undecided> spares) {
        this.spares = spares;
    }

    Undecided reset(int[] allRows, int rowCount) {
        rows = allRows;
        slots = Rows.all(rowCount);
        count = rowCount;
        if (keptRows.length < count) {
            int length = Math.max(count, 2 * keptRows.length);
            keptRows = new int[length];
            keptSlots = new int[length];
            takenRows = new int[length];
            takenSlots = new int[length];
        }
        return this;
    }

    int[] rows() {
        return rows;
    }

    int[] slots() {
        return slots;
    }

    int count() {
        return count;
    }

    /** The rows that the last {@link #take} took. */
    int[] takenRows() {
        return takenRows;
    }

    int[] takenSlots() {
        return takenSlots;
    }

    /** Takes away the rows whose condition has the given value, and so is not null; returns how many they are. */
    int take(Register condition, boolean value) {
        long[] flags = condition.longs();
        boolean[] nulls = condition.nulls();
        int flip = value ? 0 : 1;
        int taken = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int slot = slots[i];
            takenRows[taken] = row;
            takenSlots[taken] = slot;
            keptRows[i - taken] = row;
            keptSlots[i - taken] = slot;
            taken += ((int) flags[i] ^ flip) & (nulls != null && nulls[i] ? 0 : 1);
        }
        keep(count - taken);
        return taken;
    }

    /** Takes away the rows that have a value. */
    void keepNulls(Register values) {
        boolean[] nulls = values.nulls();
        int kept = 0;
        for (int i = 0; nulls != null && i < count; i++) {
            keptRows[kept] = rows[i];
            keptSlots[kept] = slots[i];
            kept += nulls[i] ? 1 : 0;
        }
        keep(kept);
    }

    @Override
    public void close() {
        spares.push(this);
    }

    private void keep(int kept) {
        // While no row has left, the first arrays stay: they may be known to be dense.
        if (kept < count) {
            rows = keptRows;
            slots = keptSlots;
            count = kept;
        }
    }
}
