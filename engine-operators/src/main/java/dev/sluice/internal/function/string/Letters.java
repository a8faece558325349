package dev.sluice.internal.function.string;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.memory.Memory;
import java.util.function.IntUnaryOperator;

/** Changes case one code point at a time, the same in every locale, so a string keeps its number of characters. */
final class Letters {
    static final Kernel UPPER = mapping('a', 'z', Character::toUpperCase);
    static final Kernel LOWER = mapping('A', 'Z', Character::toLowerCase);

    private Letters() {}

    static void initcap(TextRow row) {
        StringBuilder out = new StringBuilder();
        String text = row.string(0);
        boolean inWord = false;
        for (int i = 0; i < text.length(); ) {
            int character = text.codePointAt(i);
            out.appendCodePoint(inWord ? Character.toLowerCase(character) : Character.toUpperCase(character));
            inWord = Character.isLetterOrDigit(character);
            i += Character.charCount(character);
        }
        row.append(out.toString());
    }

    private static Kernel mapping(char first, char last, IntUnaryOperator change) {
        return TextRow.building(row -> {
            if (Characters.isAscii(row.start(0), row.end(0))) {
                flipCase(row.start(0), row.appendUnwritten(row.length(0)), row.length(0), first, last);
            } else {
                StringBuilder out = new StringBuilder();
                row.string(0).codePoints().map(change).forEach(out::appendCodePoint);
                row.append(out.toString());
            }
        });
    }

    private static void flipCase(long source, long target, int length, char first, char last) {
        if (length < Long.BYTES) {
            long word = flipped(Memory.getPartialLong(source, length), first, last);
            for (int i = 0; i < length; i++) {
                Memory.putByte(target + i, (byte) (word >>> (Byte.SIZE * i)));
            }
            return;
        }
        for (int next = 0; next < length; next += Long.BYTES) {
            int at = Math.min(next, length - Long.BYTES);
            Memory.putLong(target + at, flipped(Memory.getLong(source + at), first, last));
        }
    }

    /** Each sum carries into the high bit of the ASCII bytes that reach its bound. */
    private static long flipped(long word, char first, char last) {
        long fromFirst = word + Characters.LOW_BITS * (0x80 - first);
        long pastLast = word + Characters.LOW_BITS * (0x7F - last);
        return word ^ ((fromFirst & ~pastLast & Characters.HIGH_BITS) >>> 2);
    }
}
