package dev.sluice.internal.function.string;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A LIKE pattern, as the segments between its percent signs. The first is matched at the start and the last at the
 * end. Each one between takes its leftmost place, which can never spoil a match, so nothing is tried twice. Immutable.
 */
final class LikePattern {
    private static final int MAX_BYTES = 1 << 16;

    private final Segment head;
    private final Segment[] middle;

    /** Null if there is no percent sign. */
    private final @Nullable Segment tail;

    /** Of the literals that start a middle segment; null if there is none. */
    private final @Nullable Needle longestInside;

    private LikePattern(List<Segment> segments) {
        int last = segments.size() - 1;
        this.head = segments.get(0);
        this.middle = segments.subList(Math.min(1, last), last).toArray(new Segment[0]);
        this.tail = last == 0 ? null : segments.get(last);
        this.longestInside = Arrays.stream(middle)
                .map(segment -> segment.first)
                .filter(literal -> literal.length() > 0)
                .max(Comparator.comparingInt(Needle::length))
                .orElse(null);
    }

    /** The kernel for a text, a pattern and perhaps an escape. {@code fold} is applied to the pattern's letters. */
    static Kernel kernel(IntUnaryOperator fold) {
        Recipe<LikePattern> recipe = new Recipe<>(LikePattern.class, List.of(1, 2), row -> parse(row, fold));
        Kernel varying = TextRow.testing(row -> row.compiled(recipe).matches(row.start(0), row.end(0)));
        return call -> {
            TextRow row = new TextRow(call);
            if (recipe.isConstant(call) && row.moveToFirstValue()) {
                row.compiled(recipe).matchAll(call);
            } else {
                varying.apply(call);
            }
        };
    }

    private static LikePattern parse(TextRow row, IntUnaryOperator fold) {
        String escapes = row.stringOr(2, "\\");
        if (escapes.codePointCount(0, escapes.length()) > 1) {
            throw row.invalid("has an escape of more than one character");
        }
        if (row.length(1) > MAX_BYTES) {
            throw row.failure(LIMIT_EXCEEDED, "has a pattern of more than " + MAX_BYTES + " bytes");
        }
        int escape = escapes.isEmpty() ? -1 : escapes.codePointAt(0);
        List<Segment> segments = new ArrayList<>();
        List<StringBuilder> literals = new ArrayList<>(List.of(new StringBuilder()));
        boolean escaped = false;
        for (int character : row.string(1).codePoints().toArray()) {
            if (!escaped && character == escape) {
                escaped = true;
            } else if (!escaped && character == '%') {
                segments.add(new Segment(literals, row.task()));
                literals = new ArrayList<>(List.of(new StringBuilder()));
            } else if (!escaped && character == '_') {
                literals.add(new StringBuilder());
            } else {
                literals.get(literals.size() - 1).appendCodePoint(fold.applyAsInt(character));
                escaped = false;
            }
        }
        if (escaped) {
            throw row.invalid("has a pattern that ends with its escape");
        }
        segments.add(new Segment(literals, row.task()));
        return new LikePattern(segments);
    }

    private void matchAll(Invocation call) {
        long[] starts = call.argument(0).longs();
        int[] lengths = call.argument(0).ints();
        long[] out = call.result().longs();
        int count = call.count();
        // A prefix or a suffix rejects a row without reading all of it.
        boolean pays = head.characters == 0 && tail != null && tail.characters == 0;
        if (longestInside == null || !FastPath.BATCH_SEARCH.isTaken(call.task(), pays)) {
            for (int i = 0; i < count; i++) {
                out[i] = matches(starts[i], starts[i] + lengths[i]) ? 1 : 0;
            }
            return;
        }
        Arrays.fill(out, 0, count, 0);
        for (int from = 0, to; from < count; from = to) {
            to = endOfAdjacent(starts, lengths, from, count);
            matchAdjacent(longestInside, starts, lengths, from, to, out);
        }
    }

    private static int endOfAdjacent(long[] starts, int[] lengths, int from, int count) {
        int to = from + 1;
        while (to < count && starts[to] == starts[to - 1] + lengths[to - 1]) {
            to++;
        }
        return to;
    }

    /** Searches texts that follow each other in memory as one, and tries only those in which the literal starts. */
    private void matchAdjacent(Needle literal, long[] starts, int[] lengths, int from, int to, long[] out) {
        long end = starts[to - 1] + lengths[to - 1];
        for (int row = from; row < to; row++) {
            long found = literal.find(starts[row], end);
            if (found == Needle.NOT_FOUND) {
                return;
            }
            while (row + 1 < to && starts[row + 1] <= found) {
                row++;
            }
            out[row] = matches(starts[row], starts[row] + lengths[row]) ? 1 : 0;
        }
    }

    private boolean matches(long start, long end) {
        long at = head.characters == 0 ? start : head.endFrom(start, end);
        if (tail == null || at == Needle.NOT_FOUND) {
            return at != Needle.NOT_FOUND && at == end;
        }
        for (Segment segment : middle) {
            at = segment.endOfFirst(at, end);
            if (at == Needle.NOT_FOUND) {
                return false;
            }
        }
        return tail.characters == 0 || tail.isSuffix(at, end);
    }

    /** Literals, which may be empty, with one character of any kind between each two. */
    private static final class Segment {
        private final TaskContext task;
        private final Needle first;
        private final Needle[] rest;
        private final int characters;

        Segment(List<StringBuilder> literals, TaskContext task) {
            Needle[] needles = new Needle[literals.size()];
            int count = needles.length - 1;
            for (int i = 0; i < needles.length; i++) {
                String literal = literals.get(i).toString();
                needles[i] = new Needle(literal.getBytes(UTF_8), task);
                count += literal.codePointCount(0, literal.length());
            }
            this.task = task;
            this.first = needles[0];
            this.rest = Arrays.copyOfRange(needles, 1, needles.length);
            this.characters = count;
        }

        /** The end of the match that starts at an address. */
        long endFrom(long at, long end) {
            return first.isAt(at, end) ? endOfRest(at + first.length(), end) : Needle.NOT_FOUND;
        }

        /** The end of the leftmost match. */
        long endOfFirst(long from, long end) {
            long at = first.find(from, end);
            while (at != Needle.NOT_FOUND) {
                long matched = endOfRest(at + first.length(), end);
                if (matched != Needle.NOT_FOUND || at == end) {
                    return matched;
                }
                Invocation.stopIfCancelled(task);
                at = first.find(Characters.next(at, end), end);
            }
            return Needle.NOT_FOUND;
        }

        boolean isSuffix(long from, long end) {
            if (rest.length == 0) {
                return end - from >= first.length() && first.isAt(end - first.length(), end);
            }
            long at = end;
            for (int i = 0; i < characters && at > from; i++) {
                at = Characters.previous(from, at);
            }
            return endFrom(at, end) == end;
        }

        private long endOfRest(long from, long end) {
            long at = from;
            for (Needle literal : rest) {
                if (at == end) {
                    return Needle.NOT_FOUND;
                }
                at = Characters.next(at, end);
                if (!literal.isAt(at, end)) {
                    return Needle.NOT_FOUND;
                }
                at += literal.length();
            }
            return at;
        }
    }
}
