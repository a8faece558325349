package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.type.Type;

/** Integers and floating-point values as longs that compare as they do, so that one kernel serves both. */
final class Words {
    private Words() {}

    static long of(Type type, Object value) {
        return type.isFloatingPoint() ? Ordering.key(((Number) value).doubleValue()) : JavaValues.toLong(type, value);
    }

    static long[] read(Decoded values) {
        long[] words = values.longs();
        Type.Kind kind = values.base().type().kind();
        int count = values.count();
        if (kind == Type.Kind.DOUBLE) {
            for (int i = 0; i < count; i++) {
                words[i] = Ordering.key(Double.longBitsToDouble(words[i]));
            }
        } else if (kind == Type.Kind.REAL) {
            for (int i = 0; i < count; i++) {
                words[i] = Ordering.key(Float.intBitsToFloat((int) words[i]));
            }
        }
        return words;
    }
}
