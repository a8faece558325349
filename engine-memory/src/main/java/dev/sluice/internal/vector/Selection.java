package dev.sluice.internal.vector;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Applies one choice of rows to many vectors, composing it once with each choice that they already carry. */
public final class Selection {
    private final int[] rows;
    private final int count;
    private @Nullable IdentityHashMap<int[], int[]> composed;

    /** The array becomes part of the vectors made here, and must not change. */
    public Selection(int[] rows, int count) {
        this.rows = rows;
        this.count = count;
    }

    /** A new reference to the chosen rows of {@code vector}; no value is copied. */
    public Vector applyTo(Vector vector) {
        if (Rows.isDense(rows) && count == vector.size()) {
            return vector.retain();
        }
        if (vector instanceof ConstantVector) {
            return new ConstantVector(vector.base().retain(), count);
        }
        if (vector instanceof SelectedVector selected) {
            return new SelectedVector(selected.source().retain(), after(selected.selection()), count);
        }
        return new SelectedVector(vector.retain(), rows, count);
    }

    private int[] after(int[] earlier) {
        if (composed == null) {
            composed = new IdentityHashMap<>(4);
        }
        return composed.computeIfAbsent(earlier, inner -> Rows.compose(inner, rows, count, new int[count]));
    }
}
