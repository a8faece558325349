package dev.sluice.internal.window;

import dev.sluice.internal.memory.Memory;

/**
 * A permutation that can tell the <i>k</i>th smallest number of any of its runs, in one step for each bit.
 *
 * <p>Each level records one bit of every number, from the highest, and passes the numbers on with those whose bit is 0
 * first. A run thus stays a run on every level. A level is a word for each 32 numbers: their bits in the low half, and
 * the count of all earlier ones in the high half. It borrows its memory. One thread.
 */
final class WaveletMatrix {
    private static final int WORD_SHIFT = 5;
    private static final int WORD_MASK = (1 << WORD_SHIFT) - 1;
    private static final int NUMBERS_PER_STEP = 1 << 16;

    private final int size;
    private final long levels;
    private final int[] zeros;
    private long numbers;
    private long spare;

    // How far the building has come.
    private int bit;
    private int position;
    private int ones;

    /** Takes {@link #bytes} at an address, which start with the permutation, as ints, by the first {@link #build}. */
    WaveletMatrix(long address, int size) {
        this.size = size;
        this.numbers = address;
        this.spare = address + (long) Integer.BYTES * size;
        this.levels = spare + (long) Integer.BYTES * size;
        this.zeros = new int[bits(size)];
        this.bit = zeros.length - 1;
        for (int each = 0; each < zeros.length; each++) {
            long period = 2L << each;
            zeros[each] = (int) (size / period * (period / 2) + Math.min(size % period, period / 2));
        }
    }

    static long bytes(int size) {
        return 2L * Integer.BYTES * size + bits(size) * levelBytes(size);
    }

    boolean isBuilt() {
        return bit < 0;
    }

    void build() {
        long level = levels + bit * levelBytes(size);
        int end = (int) Math.min(size + 1L, (long) position + NUMBERS_PER_STEP);
        for (; position < end; position += WORD_MASK + 1) {
            long word = (long) ones << Integer.SIZE;
            for (int i = position, stop = Math.min(size, position + WORD_MASK + 1); i < stop; i++) {
                int number = Memory.intAt(numbers, i);
                int one = (number >>> bit) & 1;
                word |= (long) one << (i & WORD_MASK);
                Memory.setIntAt(spare, one == 0 ? i - ones : zeros[bit] + ones, number);
                ones += one;
            }
            Memory.setLongAt(level, position >>> WORD_SHIFT, word);
        }
        if (position > size) {
            long used = numbers;
            numbers = spare;
            spare = used;
            position = 0;
            ones = 0;
            bit--;
        }
    }

    /** The number with {@code smaller} below it among those from {@code start} to before {@code end}. */
    int select(int start, int end, int smaller) {
        int from = start;
        int to = end;
        int toSkip = smaller;
        int number = 0;
        for (int each = zeros.length - 1; each >= 0; each--) {
            long level = levels + each * levelBytes(size);
            int onesToFrom = onesBefore(level, from);
            int onesToEnd = onesBefore(level, to);
            int zerosInRun = to - from - (onesToEnd - onesToFrom);
            if (toSkip < zerosInRun) {
                from -= onesToFrom;
                to -= onesToEnd;
            } else {
                toSkip -= zerosInRun;
                number |= 1 << each;
                from = zeros[each] + onesToFrom;
                to = zeros[each] + onesToEnd;
            }
        }
        return number;
    }

    private static int onesBefore(long level, int index) {
        long word = Memory.longAt(level, index >>> WORD_SHIFT);
        return (int) (word >>> Integer.SIZE) + Long.bitCount(word & ((1L << (index & WORD_MASK)) - 1));
    }

    private static int bits(int size) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(size);
    }

    private static long levelBytes(int size) {
        return Long.BYTES * ((size >>> WORD_SHIFT) + 1L);
    }
}
