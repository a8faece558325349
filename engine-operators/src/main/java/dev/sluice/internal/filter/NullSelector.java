package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Vector;

/** Keeps the rows that are null, or those that are not. */
final class NullSelector implements RowSelector {
    private final boolean keepsNulls;
    private final Decoded decoded = new Decoded();

    NullSelector(boolean keepsNulls) {
        this.keepsNulls = keepsNulls;
    }

    static int keep(boolean[] flags, boolean wanted, int[] rows, int count, int[] out) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            out[kept] = rows[i];
            kept += flags[i] == wanted ? 1 : 0;
        }
        return kept;
    }

    @Override
    public int select(Vector values, int[] rows, int count, int[] out) {
        boolean[] nulls = decoded.set(values, rows, count).nulls();
        if (nulls != null) {
            return keep(nulls, keepsNulls, rows, count, out);
        }
        int kept = keepsNulls ? 0 : count;
        System.arraycopy(rows, 0, out, 0, kept);
        return kept;
    }
}
