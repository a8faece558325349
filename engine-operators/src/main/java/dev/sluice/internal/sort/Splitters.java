package dev.sluice.internal.sort;

import java.util.Arrays;

/**
 * Words, drawn from a sample, that cut all words into buckets of about equal size whatever their distribution. Each has
 * an odd-numbered bucket to itself, so a frequent word is set apart at once; the even buckets lie between. Immutable.
 */
final class Splitters {
    /** Distinct and rising, then padded with at least one highest word to a power of two. */
    private final long[] words;

    /** Takes every {@code stride}th of the first {@code count} words of a sorted sample. */
    Splitters(long[] sample, int count, int stride) {
        long[] chosen = new long[count / stride];
        int distinct = 0;
        for (int i = stride; i < count; i += stride) {
            if (distinct == 0 || sample[i] != chosen[distinct - 1]) {
                chosen[distinct++] = sample[i];
            }
        }
        this.words = Arrays.copyOf(chosen, 2 * Integer.highestOneBit(distinct));
        Arrays.fill(words, distinct, words.length, Long.MAX_VALUE);
    }

    int bucketCount() {
        return 2 * words.length;
    }

    static boolean holdsOneWord(int bucket) {
        return (bucket & 1) == 1;
    }

    long wordOf(int bucket) {
        return words[bucket >>> 1];
    }

    /** Sets the bucket of each word. The binary searches advance side by side, so none waits for its own last step. */
    void classify(long[] input, int count, int[] buckets) {
        Arrays.fill(buckets, 0, count, 0);
        for (int step = words.length / 2; step > 0; step /= 2) {
            for (int i = 0; i < count; i++) {
                buckets[i] += step & -isLess(words[buckets[i] + step - 1], input[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            buckets[i] = 2 * buckets[i] + (words[buckets[i]] == input[i] ? 1 : 0);
        }
    }

    /** 1 or 0, by arithmetic: given a comparison, a JIT that has seen ordered input would compile it to a branch. */
    static int isLess(long left, long right) {
        return (int) (((left >> 1) - (right >> 1) - (~left & right & 1)) >>> 63);
    }
}
