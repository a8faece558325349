package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;

/** Sets {@code target[to[i]] = source[from[i]]}, for each kind of array that a register has. */
final class Slots {
    private Slots() {}

    static void copy(long[] source, int[] from, long[] target, int[] to, int count) {
        if (Rows.isDense(to)) {
            for (int i = 0; i < count; i++) {
                target[i] = source[from[i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[to[i]] = source[from[i]];
            }
        }
    }

    static void copy(double[] source, int[] from, double[] target, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            target[to[i]] = source[from[i]];
        }
    }

    static void copy(int[] source, int[] from, int[] target, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            target[to[i]] = source[from[i]];
        }
    }

    static void copy(FlatVector[] source, int[] from, FlatVector[] target, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            target[to[i]] = source[from[i]];
        }
    }
}
