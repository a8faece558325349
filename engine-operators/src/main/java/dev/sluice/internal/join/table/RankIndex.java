package dev.sluice.internal.join.table;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Bits;
import dev.sluice.internal.vector.Vector;

/**
 * For moderately sparse codes: a bit for every code, and a row id for every bit that is set. The id's place is the
 * bit's rank: a number kept for its word, plus the set bits before it in that word.
 */
final class RankIndex implements KeyIndex {
    private static final int WORDS_PER_STEP = Job.STEP_BYTES / Long.BYTES;

    private final CodeSlices slices;
    private final Region bitmap;
    private final Region wordRanks;
    private final Region firstRows;

    RankIndex(CodeSlices slices, int rows) {
        this.slices = slices;
        long words = CodeSlices.words(slices.codeCount());
        this.bitmap = new Region(Long.BYTES * words);
        this.wordRanks = new Region(Integer.BYTES * words);
        this.firstRows = new Region(Integer.BYTES * (rows + 1L));
    }

    @Override
    public TableKind kind() {
        return TableKind.RANKED_BITMAP;
    }

    @Override
    public long bytes() {
        return bitmap.bytes() + wordRanks.bytes() + firstRows.bytes();
    }

    @Override
    public void allocate(Pool pool) {
        bitmap.allocate(pool);
        wordRanks.allocate(pool);
        firstRows.allocate(pool);
    }

    @Override
    public int partitionCount() {
        return slices.partitionCount();
    }

    @Override
    public int partitionOf(long code) {
        return slices.partitionOf(code);
    }

    /** A partition's ranks start at the number of rows before it, so it need not wait to learn how many keys those have. */
    @Override
    public Job fill(int partition, PartitionedCodes codes, Chains chains) {
        int firstWord = CodeSlices.words(slices.firstCode(partition));
        int words = CodeSlices.words(slices.codesIn(partition));
        int firstRank = codes.rowsBefore(partition);
        return Job.fill(bitmap.address() + (long) Long.BYTES * firstWord, (long) Long.BYTES * words, (byte) 0)
                .then(codes.visit(partition, this::setBits))
                .then(Job.repeat(
                        (words + WORDS_PER_STEP - 1) / WORDS_PER_STEP,
                        step -> rankWords(firstWord, step * WORDS_PER_STEP, words, firstRank)))
                .then(Chains.clear(firstRows.address(), firstRank, codes.rowsIn(partition)))
                .then(codes.visit(partition, (run, count) -> insert(run, count, chains)));
    }

    @Override
    public void find(long[] codes, int count, int[] ids, Vector.Scratch scratch) {
        long bits = bitmap.address();
        long ranks = wordRanks.address();
        long rows = firstRows.address();
        for (int i = 0; i < count; i++) {
            int code = (int) codes[i];
            long word = Memory.longAt(bits, code >>> CodeSlices.WORD_SHIFT);
            int present = -((int) (word >>> code) & 1);
            // A miss reads the first id and discards it, which is cheaper than a branch that mispredicts.
            ids[i] = Memory.intAt(rows, rank(ranks, word, code) & present) | ~present;
        }
    }

    @Override
    public void close() {
        bitmap.close();
        wordRanks.close();
        firstRows.close();
    }

    private void setBits(long run, int count) {
        long bits = bitmap.address();
        for (int i = 0; i < count; i++) {
            Bits.set(bits, (int) Entries.codeAt(run, i));
        }
    }

    /** Ranks one step's worth of a partition's words, from the one at {@code offset}. */
    private void rankWords(int firstWord, int offset, int words, int firstRank) {
        long bits = bitmap.address();
        long ranks = wordRanks.address();
        int from = firstWord + offset;
        int end = firstWord + Math.min(words, offset + WORDS_PER_STEP);
        int rank =
                offset == 0 ? firstRank : Memory.intAt(ranks, from - 1) + Long.bitCount(Memory.longAt(bits, from - 1));
        for (int word = from; word < end; word++) {
            Memory.setIntAt(ranks, word, rank);
            rank += Long.bitCount(Memory.longAt(bits, word));
        }
    }

    private void insert(long run, int count, Chains chains) {
        long bits = bitmap.address();
        long ranks = wordRanks.address();
        long rows = firstRows.address();
        for (int i = 0; i < count; i++) {
            int code = (int) Entries.codeAt(run, i);
            long rank = rank(ranks, Memory.longAt(bits, code >>> CodeSlices.WORD_SHIFT), code);
            chains.push(rows + Integer.BYTES * rank, Entries.idAt(run, i));
        }
    }

    private static int rank(long ranks, long word, int code) {
        return Memory.intAt(ranks, code >>> CodeSlices.WORD_SHIFT) + Long.bitCount(word & ((1L << code) - 1));
    }
}
