package dev.sluice.internal.sort;

import java.util.Arrays;

/**
 * Words, drawn from a sample, that cut all words into buckets of about equal size whatever their distribution. Each has
 * an odd-numbered bucket to itself, so a frequent word is set apart at once; the even buckets lie between. Immutable.
 */
final class Splitters {
    /** Rows that lie together often have words that do, so the search is narrowed anew for each run of this many. */
    private static final int RUN_ROWS = 1024;

    /** Distinct and rising, then padded with the highest word so that no search leaves the array. */
    private final long[] words;

    private final int distinct;

    /** Takes every {@code stride}th of the first {@code count} words of a sorted sample. */
    Splitters(long[] sample, int count, int stride) {
        long[] chosen = new long[count / stride];
        int size = 0;
        for (int i = stride; i < count; i += stride) {
            if (size == 0 || sample[i] != chosen[size - 1]) {
                chosen[size++] = sample[i];
            }
        }
        this.distinct = size;
        this.words = Arrays.copyOf(chosen, 2 * distinct + 1);
        Arrays.fill(words, distinct, words.length, Long.MAX_VALUE);
    }

    int bucketCount() {
        return 2 * (distinct + 1);
    }

    static boolean holdsOneWord(int bucket) {
        return (bucket & 1) == 1;
    }

    long wordOf(int bucket) {
        return words[bucket >>> 1];
    }

    /** Sets the bucket of each word. */
    void classify(long[] input, int count, int[] buckets) {
        for (int from = 0; from < count; from += RUN_ROWS) {
            classifyRun(input, from, Math.min(count, from + RUN_ROWS), buckets);
        }
    }

    /** The binary searches advance side by side, so none waits for its own last step. */
    private void classifyRun(long[] input, int from, int to, int[] buckets) {
        long min = input[from];
        long max = min;
        for (int i = from; i < to; i++) {
            min = Math.min(min, input[i]);
            max = Math.max(max, input[i]);
        }
        int first = countBelow(min);
        Arrays.fill(buckets, from, to, first);
        for (int step = Integer.highestOneBit(countBelow(max) - first); step > 0; step /= 2) {
            advance(input, from, to, buckets, step);
        }
        for (int i = from; i < to; i++) {
            buckets[i] = 2 * buckets[i] + (words[buckets[i]] == input[i] ? 1 : 0);
        }
    }

    private void advance(long[] input, int from, int to, int[] buckets, int step) {
        for (int i = from; i < to; i++) {
            buckets[i] += step & -isLess(words[buckets[i] + step - 1], input[i]);
        }
    }

    private int countBelow(long word) {
        int found = Arrays.binarySearch(words, 0, distinct, word);
        return found >= 0 ? found : -found - 1;
    }

    /** 1 or 0, by arithmetic: given a comparison, a JIT that has seen ordered input would compile it to a branch. */
    static int isLess(long left, long right) {
        return (int) (((left >> 1) - (right >> 1) - (~left & right & 1)) >>> 63);
    }
}
