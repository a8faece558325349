package dev.sluice.internal.function.string;

import dev.sluice.internal.memory.Memory;

/**
 * Steps through UTF-8 between two addresses. A character is a byte and the continuation bytes after it, and no step
 * trusts a lead byte's count, so invalid text gives odd answers but never an address out of bounds.
 */
final class Characters {
    static final long LOW_BITS = 0x0101010101010101L;
    static final long HIGH_BITS = 0x8080808080808080L;

    private Characters() {}

    static boolean isAscii(long from, long end) {
        long seen = 0;
        long at = from;
        for (; at + Long.BYTES < end; at += Long.BYTES) {
            seen |= Memory.getLong(at);
        }
        return ((seen | Memory.getPartialLong(at, (int) (end - at))) & HIGH_BITS) == 0;
    }

    static int count(long from, long end) {
        if (from == end) {
            return 0;
        }
        int continuations = 0;
        long at = from + 1;
        for (; at + Long.BYTES < end; at += Long.BYTES) {
            continuations += continuationsIn(Memory.getLong(at));
        }
        return (int) (end - from) - continuations - continuationsIn(Memory.getPartialLong(at, (int) (end - at)));
    }

    /** Where the character after the one at {@code at}, which is before the end, starts. */
    static long next(long at, long end) {
        long next = at + 1;
        while (next < end && isContinuation(next)) {
            next++;
        }
        return next;
    }

    /** Where the character before {@code at}, which is after the start, starts. */
    static long previous(long start, long at) {
        long previous = at - 1;
        while (previous > start && isContinuation(previous)) {
            previous--;
        }
        return previous;
    }

    /** The address after the first {@code characters}, or the end if there are no more than those. */
    static long skip(long from, long end, long characters) {
        if (characters <= 0) {
            return from;
        }
        if (characters >= end - from) {
            return end;
        }
        if (isAscii(from, from + characters + 1)) {
            return from + characters;
        }
        long at = from;
        for (long left = characters; left > 0 && at < end; left--) {
            at = next(at, end);
        }
        return at;
    }

    /** The character between two addresses as a code point. */
    static int codePoint(long from, long end) {
        byte lead = Memory.getByte(from);
        if (lead >= 0) {
            return lead;
        }
        int length = (int) Math.min(end - from, Integer.BYTES);
        int codePoint = lead & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            codePoint = (codePoint << 6) | (Memory.getByte(from + i) & 0x3F);
        }
        return codePoint;
    }

    private static boolean isContinuation(long at) {
        return (Memory.getByte(at) & 0xC0) == 0x80;
    }

    private static int continuationsIn(long word) {
        return Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
}
