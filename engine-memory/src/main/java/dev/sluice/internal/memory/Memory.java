package dev.sluice.internal.memory;

import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * The one class that reads and writes raw addresses. Values are little-endian, as in Arrow.
 *
 * <p>With {@code -Dsluice.checkMemory=true}, as in every test, each access must lie inside a live {@link Buffer}.
 * Without it the JIT removes the checks.
 */
public final class Memory {
    static final boolean CHECKED = Boolean.getBoolean("sluice.checkMemory");

    /** The smallest page of any supported system: a read that stays inside one cannot fault. */
    private static final int PAGE_BYTES = 4096;

    private Memory() {}

    public static byte getByte(long address) {
        check(address, Byte.BYTES);
        return MemoryUtil.getByte(address);
    }

    public static void putByte(long address, byte value) {
        check(address, Byte.BYTES);
        MemoryUtil.putByte(address, value);
    }

    public static short getShort(long address) {
        check(address, Short.BYTES);
        return MemoryUtil.getShort(address);
    }

    public static void putShort(long address, short value) {
        check(address, Short.BYTES);
        MemoryUtil.putShort(address, value);
    }

    public static int getInt(long address) {
        check(address, Integer.BYTES);
        return MemoryUtil.getInt(address);
    }

    public static void putInt(long address, int value) {
        check(address, Integer.BYTES);
        MemoryUtil.putInt(address, value);
    }

    public static long getLong(long address) {
        check(address, Long.BYTES);
        return MemoryUtil.getLong(address);
    }

    public static void putLong(long address, long value) {
        check(address, Long.BYTES);
        MemoryUtil.putLong(address, value);
    }

    public static byte byteAt(long base, int index) {
        return getByte(base + index);
    }

    public static void setByteAt(long base, int index, byte value) {
        putByte(base + index, value);
    }

    public static short shortAt(long base, int index) {
        return getShort(base + 2L * index);
    }

    public static void setShortAt(long base, int index, short value) {
        putShort(base + 2L * index, value);
    }

    public static int intAt(long base, int index) {
        return getInt(base + 4L * index);
    }

    public static void setIntAt(long base, int index, int value) {
        putInt(base + 4L * index, value);
    }

    public static long longAt(long base, int index) {
        return getLong(base + 8L * index);
    }

    public static void setLongAt(long base, int index, long value) {
        putLong(base + 8L * index, value);
    }

    public static double doubleAt(long base, int index) {
        return Double.longBitsToDouble(longAt(base, index));
    }

    public static void setDoubleAt(long base, int index, double value) {
        setLongAt(base, index, Double.doubleToRawLongBits(value));
    }

    /** The 0 to 8 bytes at an address as one word, with zeros above them. */
    public static long getPartialLong(long address, int bytes) {
        check(address, bytes);
        if (bytes > 0 && (address & (PAGE_BYTES - 1)) <= PAGE_BYTES - Long.BYTES) {
            return MemoryUtil.getLong(address) & (-1L >>> (Long.SIZE - Byte.SIZE * bytes));
        }
        long word = 0;
        for (int i = 0; i < bytes; i++) {
            word |= (MemoryUtil.getByte(address + i) & 0xFFL) << (Byte.SIZE * i);
        }
        return word;
    }

    public static void copy(long from, long to, long bytes) {
        check(from, bytes);
        check(to, bytes);
        MemoryUtil.copyMemory(from, to, bytes);
    }

    public static void copy(byte[] from, int offset, long to, int bytes) {
        Objects.checkFromIndexSize(offset, bytes, from.length);
        check(to, bytes);
        MemoryUtil.copyToMemory(from, offset, to, bytes);
    }

    public static void copy(long from, byte[] to, int offset, int bytes) {
        Objects.checkFromIndexSize(offset, bytes, to.length);
        check(from, bytes);
        MemoryUtil.copyFromMemory(from, to, offset, bytes);
    }

    public static void fill(long address, long bytes, byte value) {
        check(address, bytes);
        MemoryUtil.setMemory(address, bytes, value);
    }

    private static void check(long address, long bytes) {
        if (CHECKED) {
            LiveRanges.check(address, bytes);
        }
    }
}
