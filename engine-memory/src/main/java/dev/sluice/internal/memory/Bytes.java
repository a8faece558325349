package dev.sluice.internal.memory;

/** Compares, copies and hashes runs of off-heap bytes, a word at a time. Tuned for the short runs that strings are. */
public final class Bytes {
    /** Above this length the intrinsic copy repays the cost of calling it. */
    private static final int SHORT_COPY = 64;

    private Bytes() {}

    public static boolean equal(long left, long right, int length) {
        int at = 0;
        for (; at + Long.BYTES < length; at += Long.BYTES) {
            if (Memory.getLong(left + at) != Memory.getLong(right + at)) {
                return false;
            }
        }
        return Memory.getPartialLong(left + at, length - at) == Memory.getPartialLong(right + at, length - at);
    }

    /** Orders by unsigned bytes, a prefix first. */
    public static int compare(long left, int leftLength, long right, int rightLength) {
        int shared = Math.min(leftLength, rightLength);
        for (int at = 0; at < shared; at += Long.BYTES) {
            int bytes = Math.min(Long.BYTES, shared - at);
            long leftWord = Memory.getPartialLong(left + at, bytes);
            long rightWord = Memory.getPartialLong(right + at, bytes);
            if (leftWord != rightWord) {
                return Long.compareUnsigned(Long.reverseBytes(leftWord), Long.reverseBytes(rightWord));
            }
        }
        return Integer.compare(leftLength, rightLength);
    }

    /** Copies between runs that do not overlap. */
    public static void copy(long from, long to, int length) {
        if (length > SHORT_COPY) {
            Memory.copy(from, to, length);
        } else if (length >= Long.BYTES) {
            int last = length - Long.BYTES;
            for (int at = 0; at < last; at += Long.BYTES) {
                Memory.putLong(to + at, Memory.getLong(from + at));
            }
            Memory.putLong(to + last, Memory.getLong(from + last));
        } else if (length >= Integer.BYTES) {
            int last = length - Integer.BYTES;
            Memory.putInt(to, Memory.getInt(from));
            Memory.putInt(to + last, Memory.getInt(from + last));
        } else {
            for (int at = 0; at < length; at++) {
                Memory.putByte(to + at, Memory.getByte(from + at));
            }
        }
    }

    public static long hash(long address, int length) {
        long hash = length;
        int at = 0;
        for (; at + Long.BYTES < length; at += Long.BYTES) {
            hash = Hash.combine(hash, Memory.getLong(address + at));
        }
        return Hash.combine(hash, Memory.getPartialLong(address + at, length - at));
    }

    public static byte[] toArray(long address, int length) {
        byte[] bytes = new byte[length];
        Memory.copy(address, bytes, 0, length);
        return bytes;
    }
}
