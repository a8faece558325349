package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Memory;

/** Checks that strings from outside are UTF-8: no stray or missing byte, overlong form or surrogate. */
public final class Utf8 {
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** The least code point that needs each number of continuation bytes. */
    private static final int[] LEAST = {0, 0x80, 0x800, 0x10000};

    private Utf8() {}

    /** The position of the first value that is neither null nor valid; -1 if there is none. */
    public static int firstInvalid(BytesVector strings) {
        if (isAscii(strings.addressAt(0), strings.addressAt(strings.size()))) {
            return -1;
        }
        for (int position = 0; position < strings.size(); position++) {
            if (!strings.isNull(position) && !isValid(strings.addressAt(position), strings.addressAt(position + 1))) {
                return position;
            }
        }
        return -1;
    }

    private static boolean isAscii(long start, long end) {
        int words = (int) ((end - start) / Long.BYTES);
        long seen = Memory.getPartialLong(start + (long) Long.BYTES * words, (int) ((end - start) % Long.BYTES));
        for (int i = 0; i < words; i++) {
            seen |= Memory.longAt(start, i);
        }
        return (seen & HIGH_BITS) == 0;
    }

    private static boolean isValid(long start, long end) {
        long at = start;
        while (at < end) {
            byte lead = Memory.getByte(at++);
            if (lead >= 0) {
                continue;
            }
            int continuations = Integer.numberOfLeadingZeros(~lead << 24) - 1;
            if (continuations < 1 || continuations >= LEAST.length || continuations > end - at) {
                return false;
            }
            int codePoint = lead & (0x3F >> continuations);
            for (int i = 0; i < continuations; i++) {
                byte next = Memory.getByte(at++);
                if ((next & 0xC0) != 0x80) {
                    return false;
                }
                codePoint = (codePoint << 6) | (next & 0x3F);
            }
            if (codePoint < LEAST[continuations]
                    || codePoint > Character.MAX_CODE_POINT
                    || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)) {
                return false;
            }
        }
        return true;
    }
}
