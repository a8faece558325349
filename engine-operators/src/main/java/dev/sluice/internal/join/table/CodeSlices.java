package dev.sluice.internal.join.table;

/** The codes from 0 up to {@code codeCount}, cut into partitions of 2<sup>shift</sup> that share no word of a bitmap. */
record CodeSlices(int codeCount, int shift) {
    static final int WORD_SHIFT = 6;

    static CodeSlices of(int codeCount, int partitionBits) {
        int codeBits = Integer.SIZE - Integer.numberOfLeadingZeros(codeCount - 1);
        return new CodeSlices(codeCount, Math.min(Integer.SIZE - 2, Math.max(WORD_SHIFT, codeBits - partitionBits)));
    }

    /** How many words of a bitmap hold so many codes. */
    static int words(int codes) {
        return (codes + Long.SIZE - 1) >>> WORD_SHIFT;
    }

    int partitionCount() {
        return partitionOf(codeCount - 1L) + 1;
    }

    int partitionOf(long code) {
        return (int) (code >>> shift);
    }

    int firstCode(int partition) {
        return partition << shift;
    }

    int codesIn(int partition) {
        return Math.min(1 << shift, codeCount - firstCode(partition));
    }
}
