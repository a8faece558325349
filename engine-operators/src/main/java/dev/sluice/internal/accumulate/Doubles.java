package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Reads numbers of any type as doubles. One thread. */
final class Doubles {
    private final Decoded decoded = new Decoded();
    private double[] converted = {};

    /** The value of each row, until the next call. */
    double[] read(Vector vector) {
        FixedVector base = (FixedVector) decoded.set(vector).base();
        if (vector.type().isFloatingPoint()) {
            return decoded.doubles();
        }
        int count = vector.size();
        converted = converted.length < count ? new double[count] : converted;
        double unit = unit(vector.type());
        if (base.isWide()) {
            for (int i = 0; i < count; i++) {
                converted[i] = ExactResults.toDouble(base, decoded.positions()[i]) / unit;
            }
        } else {
            long[] words = decoded.longs();
            for (int i = 0; i < count; i++) {
                converted[i] = (double) words[i] / unit;
            }
        }
        return converted;
    }

    /** Which of the rows last read are null; itself null if none is. */
    boolean @Nullable [] nulls() {
        return decoded.nulls();
    }

    /** How an exact type holds the number one. */
    static double unit(Type type) {
        return Math.pow(10, type.scale());
    }
}
