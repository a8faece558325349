package dev.sluice.internal.group;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Integers and floating-point values as one {@code long} each, which is ordered and equal as the values are. */
public final class Words {
    private Words() {}

    /** The word of each row. The caller may overwrite the array. */
    public static long[] read(Decoded values) {
        long[] words = values.longs();
        if (values.base().type().isFloatingPoint()) {
            boolean single = ((FixedVector) values.base()).width() == Float.BYTES;
            for (int i = 0, count = values.count(); i < count; i++) {
                words[i] =
                        Ordering.key(single ? Float.intBitsToFloat((int) words[i]) : Double.longBitsToDouble(words[i]));
            }
        }
        return words;
    }

    /** The vector that has these words. The array is overwritten. */
    public static FixedVector toVector(Pool pool, Type type, long[] words, boolean @Nullable [] nulls, int count) {
        if (type.isFloatingPoint()) {
            boolean single = Layout.widthOf(type) == Float.BYTES;
            for (int i = 0; i < count; i++) {
                double value = Ordering.fromKey(words[i]);
                words[i] = single ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
            }
        }
        return FixedVector.ofLongs(pool, type, words, nulls, count);
    }

    /** Overwrites the word of each null, which may hold anything. */
    public static void replaceNulls(long[] words, boolean @Nullable [] nulls, int count, long replacement) {
        if (nulls != null) {
            for (int i = 0; i < count; i++) {
                words[i] = nulls[i] ? replacement : words[i];
            }
        }
    }
}
