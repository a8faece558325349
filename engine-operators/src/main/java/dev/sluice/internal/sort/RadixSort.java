package dev.sluice.internal.sort;

import java.util.Arrays;

/**
 * A batch's worth of words with their row ids, and the radix sort that orders them, highest digit first. Each digit is
 * cut from the range that its words really span, so constant bits cost nothing. One thread.
 */
final class RadixSort {
    private static final int MAX_DIGIT_BITS = 12;
    private static final int INSERTION_ROWS = 24;
    private static final long[] NO_WORDS = {};
    private static final int[] NO_INTS = {};

    private long[] words = NO_WORDS;
    private int[] ids = NO_INTS;
    private long[] spareWords = NO_WORDS;
    private int[] spareIds = NO_INTS;

    /** The bucket ends of every digit in progress, as a stack. */
    private int[] ends = NO_INTS;

    /** Makes room for {@code rows}; what the arrays held is lost. */
    void expect(int rows) {
        if (words.length < rows) {
            int length = Math.max(rows, 2 * words.length);
            words = new long[length];
            ids = new int[length];
            spareWords = new long[length];
            spareIds = new int[length];
        }
    }

    long[] words() {
        return words;
    }

    int[] ids() {
        return ids;
    }

    /** Orders a run of words as signed numbers, and moves their ids with them. */
    void sort(int from, int to) {
        if (to - from > INSERTION_ROWS) {
            distribute(from, to, 0);
        }
        insertionSort(from, to);
    }

    /** Leaves each word fewer than {@link #INSERTION_ROWS} places from where it belongs. */
    private void distribute(int from, int to, int stackTop) {
        long min = words[from];
        long max = min;
        for (int i = from; i < to; i++) {
            min = Math.min(min, words[i]);
            max = Math.max(max, words[i]);
        }
        if (min == max) {
            return;
        }
        if (min == Long.MIN_VALUE || max == Long.MAX_VALUE) {
            distributeWithoutExtremes(from, to, stackTop);
            return;
        }
        int digitBits = Math.min(MAX_DIGIT_BITS, bitLength(to - from));
        int shift = Math.max(0, bitLength(max - min) - digitBits);
        int stackEnd = stackTop + (int) ((max - min) >>> shift) + 1;
        countDigits(from, to, min, shift, stackTop, stackEnd);
        moveByDigit(from, to, min, shift, stackTop);
        for (int bucket = stackTop, start = from; shift > 0 && bucket < stackEnd; start = ends[bucket++]) {
            if (ends[bucket] - start > INSERTION_ROWS) {
                distribute(start, ends[bucket], stackEnd);
            }
        }
    }

    /** Nulls have the lowest or highest word, which would stretch the range until all other words shared one digit. */
    private void distributeWithoutExtremes(int from, int to, int stackTop) {
        int low = from;
        int high = to;
        for (int i = from; i < high; i++) {
            if (words[i] == Long.MAX_VALUE) {
                swap(i--, --high);
            } else if (words[i] == Long.MIN_VALUE) {
                swap(i, low++);
            }
        }
        if (high - low > INSERTION_ROWS) {
            distribute(low, high, stackTop);
        }
    }

    private void swap(int left, int right) {
        long word = words[left];
        words[left] = words[right];
        words[right] = word;
        int id = ids[left];
        ids[left] = ids[right];
        ids[right] = id;
    }

    /** Sets each bucket's entry in {@link #ends} to where it starts. */
    private void countDigits(int from, int to, long min, int shift, int stackTop, int stackEnd) {
        ends = ends.length < stackEnd ? Arrays.copyOf(ends, 2 * stackEnd) : ends;
        Arrays.fill(ends, stackTop, stackEnd, 0);
        for (int i = from; i < to; i++) {
            ends[stackTop + (int) ((words[i] - min) >>> shift)]++;
        }
        for (int bucket = stackTop, start = from; bucket < stackEnd; bucket++) {
            int size = ends[bucket];
            ends[bucket] = start;
            start += size;
        }
    }

    private void moveByDigit(int from, int to, long min, int shift, int stackTop) {
        for (int i = from; i < to; i++) {
            long word = words[i];
            int target = ends[stackTop + (int) ((word - min) >>> shift)]++;
            spareWords[target] = word;
            spareIds[target] = ids[i];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareIds, from, ids, from, to - from);
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long word = words[i];
            int id = ids[i];
            int at = i;
            for (; at > from && words[at - 1] > word; at--) {
                words[at] = words[at - 1];
                ids[at] = ids[at - 1];
            }
            words[at] = word;
            ids[at] = id;
        }
    }

    private static int bitLength(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }
}
