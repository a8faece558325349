package dev.sluice.internal.sort;

import java.util.Arrays;

/**
 * Finds which of some streams has the first row, by a tree that holds the winner of each match with that row's word. A
 * match between different words takes no branch, since its outcome cannot be predicted. One thread.
 */
final class Tournament {
    static final int NOBODY = -1;

    /** Decides between two streams whose rows both have {@code word}. */
    @FunctionalInterface
    interface TieBreak {
        boolean precedes(int stream, int other, long word);
    }

    private final int firstLeaf;
    private final TieBreak tieBreak;

    // By node: the root is 1, and the children of n are 2n and 2n + 1.
    private final int[] winners;
    private final long[] words;

    Tournament(int streams, TieBreak tieBreak) {
        this.firstLeaf = Math.max(1, streams);
        this.tieBreak = tieBreak;
        this.winners = new int[2 * firstLeaf];
        this.words = new long[winners.length];
        Arrays.fill(winners, NOBODY);
        Arrays.fill(words, Long.MAX_VALUE);
    }

    /** The stream with the first row, or {@link #NOBODY}. */
    int winner() {
        return winners[1];
    }

    /** The stream that would win without the winner, or {@link #NOBODY}. */
    int runnerUp() {
        int best = NOBODY;
        long bestWord = Long.MAX_VALUE;
        for (int node = firstLeaf + winner(); node > 1; node >>>= 1) {
            long word = words[node ^ 1];
            if (word < bestWord || (word == bestWord && winsTie(winners[node ^ 1], best, word))) {
                best = winners[node ^ 1];
                bestWord = word;
            }
        }
        return best;
    }

    /** Says that a stream has a new next row, with this word. */
    void enter(int stream, long word) {
        replay(firstLeaf + stream, stream, word);
    }

    /** Says that a stream has no row for now. */
    void withdraw(int stream) {
        replay(firstLeaf + stream, NOBODY, Long.MAX_VALUE);
    }

    private void replay(int leaf, int stream, long streamWord) {
        int winner = stream;
        long word = streamWord;
        for (int node = leaf; node > 1; node >>>= 1) {
            winners[node] = winner;
            words[node] = word;
            int rival = winners[node ^ 1];
            long rivalWord = words[node ^ 1];
            if (rivalWord == word) {
                winner = winsTie(rival, winner, word) ? rival : winner;
            } else {
                int rivalWins = -Splitters.isLess(rivalWord, word);
                winner ^= (winner ^ rival) & rivalWins;
                word ^= (word ^ rivalWord) & rivalWins;
            }
        }
        winners[1] = winner;
    }

    private boolean winsTie(int stream, int other, long word) {
        return stream != NOBODY && (other == NOBODY || tieBreak.precedes(stream, other, word));
    }
}
