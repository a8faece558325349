package dev.sluice.internal.function.string;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.memory.Memory;
import dev.sluice.operator.TaskContext;
import java.util.List;

/**
 * Bytes to search for. Eight places are tried at once, by their first and last bytes, and only a place where both
 * agree is compared in full. Immutable.
 */
final class Needle {
    static final long NOT_FOUND = -1;
    static final Recipe<Needle> SECOND_ARGUMENT =
            new Recipe<>(Needle.class, List.of(1), row -> new Needle(row.bytes(1), row.task()));

    private final TaskContext task;
    private final int length;
    private final long[] words;
    private final long firsts;
    private final long lasts;

    Needle(byte[] bytes, TaskContext task) {
        this.task = task;
        this.length = bytes.length;
        this.words = new long[Math.max(1, (length + Long.BYTES - 1) / Long.BYTES)];
        for (int i = 0; i < length; i++) {
            words[i / Long.BYTES] |= (bytes[i] & 0xFFL) << (Byte.SIZE * (i % Long.BYTES));
        }
        this.firsts = length == 0 ? 0 : Characters.LOW_BITS * (bytes[0] & 0xFF);
        this.lasts = length == 0 ? 0 : Characters.LOW_BITS * (bytes[length - 1] & 0xFF);
    }

    int length() {
        return length;
    }

    boolean isAt(long at, long end) {
        return end - at >= length && matches(at);
    }

    /** The address of the first occurrence between two addresses. */
    long find(long from, long end) {
        if (length == 0) {
            return from;
        }
        int lastOffset = length - 1;
        long places = end - from - lastOffset;
        if (places < Long.BYTES) {
            return places <= 0 ? NOT_FOUND : findAmongFew(from, (int) places);
        }
        // The final word overlaps the one before it, which is cheaper than a partial read.
        long finalWord = from + places - Long.BYTES;
        for (long at = from; ; at += Long.BYTES) {
            at = Math.min(skipUnpromising(at, finalWord), finalWord);
            long found = firstMatch(at, candidates(Memory.getLong(at), Memory.getLong(at + lastOffset)));
            if (found != NOT_FOUND || at == finalWord) {
                return found;
            }
        }
    }

    /** The first word that has a candidate, or else one at or past the limit. */
    private long skipUnpromising(long from, long limit) {
        long at = from;
        long lastOffset = length - 1L;
        while (at < limit && candidates(Memory.getLong(at), Memory.getLong(at + lastOffset)) == 0) {
            at += Long.BYTES;
        }
        return at;
    }

    /** How many times this occurs without overlap; never, if it is empty. */
    int count(long from, long end) {
        int count = 0;
        for (long at = find(from, end); length > 0 && at != NOT_FOUND; at = find(at + length, end)) {
            count++;
        }
        return count;
    }

    private long findAmongFew(long from, int places) {
        long candidates =
                candidates(Memory.getPartialLong(from, places), Memory.getPartialLong(from + length - 1, places));
        return firstMatch(from, candidates & ((1L << (Byte.SIZE * places)) - 1));
    }

    /** The high bit of each byte where both words agree with the needle, and perhaps of some bytes above one. */
    private long candidates(long firstBytes, long lastBytes) {
        long difference = (firstBytes ^ firsts) | (lastBytes ^ lasts);
        return (difference - Characters.LOW_BITS) & ~difference & Characters.HIGH_BITS;
    }

    private long firstMatch(long word, long candidates) {
        for (long left = candidates; left != 0; left &= left - 1) {
            long at = word + (Long.numberOfTrailingZeros(left) >>> 3);
            if (matches(at)) {
                return at;
            }
            // Near misses are what make a search cost the product of the two lengths.
            Invocation.stopIfCancelled(task);
        }
        return NOT_FOUND;
    }

    private boolean matches(long at) {
        int last = words.length - 1;
        for (int i = 0; i < last; i++) {
            if (Memory.longAt(at, i) != words[i]) {
                return false;
            }
        }
        return Memory.getPartialLong(at + (long) Long.BYTES * last, length - Long.BYTES * last) == words[last];
    }
}
