package dev.sluice.internal.function.string;

import dev.sluice.internal.memory.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a regular expression matches, with one look in a table for each byte. It leaves undecided the texts that
 * are empty or very long, or in which it meets a byte that is not ASCII. Immutable.
 */
final class RegexAutomaton {
    static final byte NO = 0;
    static final byte YES = 1;
    static final byte UNDECIDED = 2;

    /** The first states stand for the three answers, and are never left. */
    private static final int FIRST_OPEN = 3;

    private static final int MAX_STATES = 256;

    /** Nothing stops a walk, so a text that would take long is left to a matcher that can be cancelled. */
    private static final int MAX_TEXT_BYTES = 1 << 14;

    /** The next state for a state and a byte. States are kept multiplied by 256, so that the two need only be added. */
    private final char[] steps;

    private final byte[] answersAtEnd;
    private final int start;

    /** All ones to read backward, where byte <i>n</i> is at the complement of <i>n</i> from the text's end; or else 0. */
    private final int turn;

    private RegexAutomaton(char[] steps, byte[] answersAtEnd, int start, boolean backward) {
        this.turn = backward ? -1 : 0;
        this.steps = steps;
        this.answersAtEnd = answersAtEnd;
        this.start = start;
    }

    /** Null if the pattern, which RE2/J has accepted with these options, has no graph or needs too many states. */
    static @Nullable RegexAutomaton of(String pattern, int options) {
        RegexGraph graph = RegexGraph.of(pattern, options);
        if (graph == null) {
            return null;
        }
        int[] representatives = graph.representatives();
        States states = new States();
        int start = states.numberOf(graph.first());
        char[] steps = new char[MAX_STATES << Byte.SIZE];
        byte[] answers = new byte[MAX_STATES];
        for (int state = 0; state < states.count(); state++) {
            if (states.count() > MAX_STATES) {
                return null;
            }
            int row = state << Byte.SIZE;
            if (state < FIRST_OPEN) {
                Arrays.fill(steps, row, row + (1 << Byte.SIZE), (char) row);
                answers[state] = (byte) state;
                continue;
            }
            BitSet nodes = states.nodesOf(state);
            for (int character = 0; character < RegexGraph.ASCII; character++) {
                steps[row + character] = representatives[character] < character
                        ? steps[row + representatives[character]]
                        : (char) (states.numberOf(graph.after(nodes, character)) << Byte.SIZE);
            }
            Arrays.fill(steps, row + RegexGraph.ASCII, row + (1 << Byte.SIZE), (char) (UNDECIDED << Byte.SIZE));
            answers[state] = graph.acceptsAtEnd(nodes) ? YES : NO;
        }
        return new RegexAutomaton(
                Arrays.copyOf(steps, states.count() << Byte.SIZE), answers, start << Byte.SIZE, graph.isBackward());
    }

    /** Sets an answer for each text from {@code from} up to {@code to}. */
    void answer(long[] starts, int[] lengths, int from, int to, long[] answers) {
        int row = from;
        for (; row + 4 <= to; row += 4) {
            answerFour(starts, lengths, row, answers);
        }
        for (; row < to; row++) {
            answers[row] = finish(start, origin(starts, lengths, row), 0, lengths[row]);
        }
    }

    /** Each step waits for the one before it, so four texts walk side by side for as long as all have bytes left. */
    private void answerFour(long[] starts, int[] lengths, int row, long[] answers) {
        int shortest = Math.min(Math.min(lengths[row], lengths[row + 1]), Math.min(lengths[row + 2], lengths[row + 3]));
        long first = origin(starts, lengths, row);
        long second = origin(starts, lengths, row + 1);
        long third = origin(starts, lengths, row + 2);
        long fourth = origin(starts, lengths, row + 3);
        int a = start;
        int b = start;
        int c = start;
        int d = start;
        int at = 0;
        for (int end = Math.min(shortest, MAX_TEXT_BYTES); at < end && isOpen(a | b | c | d); at++) {
            a = step(a, first, at);
            b = step(b, second, at);
            c = step(c, third, at);
            d = step(d, fourth, at);
        }
        answers[row] = finish(a, first, at, lengths[row]);
        answers[row + 1] = finish(b, second, at, lengths[row + 1]);
        answers[row + 2] = finish(c, third, at, lengths[row + 2]);
        answers[row + 3] = finish(d, fourth, at, lengths[row + 3]);
    }

    private byte finish(int reached, long text, int from, int length) {
        if (length == 0 || length > MAX_TEXT_BYTES) {
            return UNDECIDED;
        }
        int state = reached;
        for (int at = from; at < length && isOpen(state); at++) {
            state = step(state, text, at);
        }
        return answersAtEnd[state >>> Byte.SIZE];
    }

    private long origin(long[] starts, int[] lengths, int row) {
        return starts[row] + (lengths[row] & turn);
    }

    private int step(int state, long text, int at) {
        return steps[state + (Memory.byteAt(text, at ^ turn) & 0xFF)];
    }

    private static boolean isOpen(int state) {
        return state >= FIRST_OPEN << Byte.SIZE;
    }

    /** Numbers the sets of nodes in the order that they are met. */
    private static final class States {
        private final List<BitSet> open = new ArrayList<>();
        private final Map<BitSet, Integer> numbers = new HashMap<>();

        int numberOf(BitSet nodes) {
            if (nodes.isEmpty() || nodes.get(RegexGraph.ACCEPT)) {
                return nodes.isEmpty() ? NO : YES;
            }
            return numbers.computeIfAbsent(nodes, added -> {
                open.add(added);
                return count() - 1;
            });
        }

        BitSet nodesOf(int state) {
            return open.get(state - FIRST_OPEN);
        }

        int count() {
            return FIRST_OPEN + open.size();
        }
    }
}
