package dev.sluice.internal.function.string;

import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.BytesBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The functions that put new strings together. Each works out its size first, so the limit holds before it allocates. */
final class Edits {
    private static final int DROPPED = -1;
    private static final Recipe<Translation> TRANSLATION =
            new Recipe<>(Translation.class, List.of(1, 2), Edits::translation);

    private record Translation(Map<Integer, Integer> replacements) {}

    private Edits() {}

    /** Joins the arguments that are not null. */
    static void concat(TextRow row) {
        join(row, 0, 0);
    }

    static void concatWithSeparator(TextRow row) {
        if (row.isNull(0)) {
            row.builder().appendNull();
        } else {
            join(row, 1, row.length(0));
        }
    }

    static void replace(TextRow row) {
        Needle old = row.compiled(Needle.SECOND_ARGUMENT);
        long from = row.start(0);
        int count = old.count(from, row.end(0));
        long target = row.appendUnwritten(row.length(0) + (long) count * (row.length(2) - old.length()));
        long targetEnd = target + row.length(0) + (long) count * (row.length(2) - old.length());
        // Shared bytes may change between the two passes, so the second trusts nothing that the first found.
        for (int i = 0; i < count; i++) {
            long found = old.find(from, row.end(0));
            if (found == Needle.NOT_FOUND || found - from + row.length(2) > targetEnd - target) {
                break;
            }
            target = TextRow.write(row.start(2), row.end(2), TextRow.write(from, found, target));
            from = found + old.length();
        }
        TextRow.write(from, Math.min(row.end(0), from + targetEnd - target), target);
    }

    static void reverse(TextRow row) {
        long target = row.appendUnwritten(row.length(0));
        for (long end = row.end(0); end > row.start(0); ) {
            long from = Characters.previous(row.start(0), end);
            target = TextRow.write(from, end, target);
            end = from;
        }
    }

    static void repeat(TextRow row) {
        long times = row.length(0) == 0 ? 0 : Math.max(0, Math.min(row.number(1), Integer.MAX_VALUE));
        writeCopies(row.start(0), row.length(0), times, row.appendUnwritten(times * row.length(0)));
    }

    /** The arguments are a text, a length and a fill. */
    static void pad(TextRow row, boolean onLeft) {
        long wanted = Math.max(0, Math.min(row.number(1), Integer.MAX_VALUE));
        long textEnd = Characters.skip(row.start(0), row.end(0), wanted);
        int fillCharacters = Characters.count(row.start(2), row.end(2));
        long missing = fillCharacters == 0 ? 0 : Math.max(0, wanted - Characters.count(row.start(0), textEnd));
        long copies = missing / Math.max(fillCharacters, 1);
        long partEnd = Characters.skip(row.start(2), row.end(2), missing - copies * fillCharacters);
        long textBytes = textEnd - row.start(0);
        long fillBytes = copies * row.length(2) + partEnd - row.start(2);
        long target = row.appendUnwritten(textBytes + fillBytes);
        TextRow.write(row.start(0), textEnd, onLeft ? target + fillBytes : target);
        long afterCopies = writeCopies(row.start(2), row.length(2), copies, onLeft ? target : target + textBytes);
        TextRow.write(row.start(2), partEnd, afterCopies);
    }

    static void translate(TextRow row) {
        Map<Integer, Integer> replacements = row.compiled(TRANSLATION).replacements();
        StringBuilder out = new StringBuilder();
        row.string(0)
                .codePoints()
                .map(character -> replacements.getOrDefault(character, character))
                .filter(character -> character != DROPPED)
                .forEach(out::appendCodePoint);
        row.append(out.toString());
    }

    static void stringToArray(TextRow row) {
        ArrayBuilder lists = (ArrayBuilder) row.builder();
        if (row.isNull(0)) {
            lists.appendNull();
            return;
        }
        BytesBuilder fields = (BytesBuilder) lists.elements();
        Needle delimiter = row.isNull(1) ? null : row.compiled(Needle.SECOND_ARGUMENT);
        long end = row.end(0);
        boolean more = row.length(0) > 0;
        for (long from = row.start(0); more; ) {
            long found;
            if (delimiter == null) {
                found = Characters.next(from, end);
                more = found < end;
            } else {
                found = delimiter.length() == 0 ? Needle.NOT_FOUND : delimiter.find(from, end);
                more = found != Needle.NOT_FOUND;
            }
            fields.appendBytes(from, (int) ((more ? found : end) - from));
            from = found + (delimiter == null ? 0 : delimiter.length());
        }
        lists.endList();
    }

    static void chr(TextRow row) {
        long code = row.number(0);
        if (code < 1
                || code > Character.MAX_CODE_POINT
                || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw row.invalid("names no character");
        }
        row.append(Character.toString((int) code));
    }

    private static Translation translation(TextRow row) {
        int[] from = row.string(1).codePoints().toArray();
        int[] to = row.string(2).codePoints().toArray();
        Map<Integer, Integer> replacements = new HashMap<>();
        for (int i = 0; i < from.length; i++) {
            replacements.putIfAbsent(from[i], i < to.length ? to[i] : DROPPED);
        }
        return new Translation(replacements);
    }

    /** Joins the arguments from {@code first} on, with so many bytes of argument 0 between each two. */
    private static void join(TextRow row, int first, int separatorBytes) {
        long size = -separatorBytes;
        for (int i = first; i < row.argumentCount(); i++) {
            size += row.isNull(i) ? 0 : (long) separatorBytes + row.length(i);
        }
        long target = row.appendUnwritten(Math.max(size, 0));
        int separator = 0;
        for (int i = first; i < row.argumentCount(); i++) {
            if (!row.isNull(i)) {
                target = TextRow.write(row.start(0), row.start(0) + separator, target);
                target = TextRow.write(row.start(i), row.end(i), target);
                separator = separatorBytes;
            }
        }
    }

    /** Doubles what it has written, and returns the address after the last copy. */
    private static long writeCopies(long source, int length, long times, long target) {
        long total = times * length;
        long written = times == 0 ? 0 : TextRow.write(source, source + length, target) - target;
        while (written < total) {
            long more = Math.min(written, total - written);
            written = TextRow.write(target, target + more, target + written) - target;
        }
        return target + total;
    }
}
