package dev.sluice.internal.join.table;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.type.Type;

/** Reads keys that fit a {@code long} as words which compare as the values do. */
public final class KeyWords {
    private KeyWords() {}

    public static boolean exist(Type type) {
        Layout layout = Layout.of(type);
        return layout == Layout.LONG || layout == Layout.DOUBLE;
    }

    /** The array belongs to {@code values}, and the caller may overwrite it. */
    public static long[] read(Decoded values) {
        long[] words = values.longs();
        if (values.base().type().isFloatingPoint()) {
            double[] doubles = values.doubles();
            for (int i = 0, count = values.count(); i < count; i++) {
                words[i] = Ordering.key(doubles[i]);
            }
        }
        return words;
    }
}
