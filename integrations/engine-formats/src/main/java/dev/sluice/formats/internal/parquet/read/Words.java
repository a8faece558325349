package dev.sluice.formats.internal.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Little-endian numbers in byte arrays. */
final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

    private Words() {}

    static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static void setLongAt(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    /** Like {@link #longAt}, with zeros for what lies past the array's end. */
    static long paddedLongAt(byte[] bytes, int at) {
        return at <= bytes.length - Long.BYTES ? longAt(bytes, at) : partialLongAt(bytes, at, bytes.length - at);
    }

    static long partialLongAt(byte[] bytes, int at, int length) {
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= (bytes[at + i] & 0xFFL) << (Byte.SIZE * i);
        }
        return word;
    }
}
