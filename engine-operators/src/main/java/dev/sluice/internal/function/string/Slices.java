package dev.sluice.internal.function.string;

import dev.sluice.internal.evaluate.Kernel;
import java.util.BitSet;
import java.util.List;

/** The functions whose result is a part of their first argument, which they do not copy. */
final class Slices {
    private static final Recipe<BitSet> TRIMMED = new Recipe<>(BitSet.class, List.of(1), row -> {
        BitSet set = new BitSet();
        row.stringOr(1, " ").codePoints().forEach(set::set);
        return set;
    });

    private Slices() {}

    static void substring(TextRow row) {
        long before = skipped(row);
        long from = Characters.skip(row.start(0), row.end(0), before);
        row.slice(from, Characters.skip(from, row.end(0), taken(row)));
    }

    static void binarySubstring(TextRow row) {
        long from = row.start(0) + Math.min(skipped(row), row.length(0));
        row.slice(from, from + Math.min(taken(row), row.end(0) - from));
    }

    static void left(TextRow row) {
        long wanted = row.number(1);
        long kept = wanted >= 0 ? wanted : Characters.count(row.start(0), row.end(0)) + wanted;
        row.slice(row.start(0), Characters.skip(row.start(0), row.end(0), kept));
    }

    static void right(TextRow row) {
        long wanted = Math.max(row.number(1), -Long.MAX_VALUE);
        long dropped = wanted >= 0 ? Characters.count(row.start(0), row.end(0)) - wanted : -wanted;
        row.slice(Characters.skip(row.start(0), row.end(0), dropped), row.end(0));
    }

    static Kernel trim(boolean leading, boolean trailing) {
        return TextRow.slicing(row -> {
            BitSet trimmed = row.compiled(TRIMMED);
            long from = row.start(0);
            long end = row.end(0);
            while (leading && from < end) {
                long next = Characters.next(from, end);
                if (!trimmed.get(Characters.codePoint(from, next))) {
                    break;
                }
                from = next;
            }
            while (trailing && from < end) {
                long previous = Characters.previous(from, end);
                if (!trimmed.get(Characters.codePoint(previous, end))) {
                    break;
                }
                end = previous;
            }
            row.slice(from, end);
        });
    }

    static void splitPart(TextRow row) {
        if (row.number(2) == 0) {
            throw row.invalid("asks for field zero");
        }
        Needle delimiter = row.compiled(Needle.SECOND_ARGUMENT);
        long from = row.start(0);
        long end = row.end(0);
        long field = row.number(2) > 0 ? row.number(2) : delimiter.count(from, end) + 2L + row.number(2);
        for (; field >= 1; field--) {
            long found = delimiter.length() == 0 ? Needle.NOT_FOUND : delimiter.find(from, end);
            if (field == 1) {
                row.slice(from, found == Needle.NOT_FOUND ? end : found);
            } else if (found == Needle.NOT_FOUND) {
                return;
            }
            from = found + delimiter.length();
        }
    }

    private static long skipped(TextRow row) {
        return Math.max(row.number(1), 1) - 1;
    }

    /** Positions before the first use up the length, though they hold nothing. */
    private static long taken(TextRow row) {
        if (row.argumentCount() == 2) {
            return Long.MAX_VALUE;
        }
        long length = row.number(2);
        if (length < 0) {
            throw row.invalid("has a negative length");
        }
        return row.number(1) >= 1 ? length : Math.max(length + row.number(1), 1) - 1;
    }
}
