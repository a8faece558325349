package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One driver's part in a sort. It does jobs until one hands it a leaf, sorts that by one word after another while ties
 * remain, and gives its rows out in batches. Every call does about a leaf's worth of work at most. One thread.
 */
final class SortWorker {
    private final RadixSort scratch = new RadixSort();
    private final ArrayDeque<Tie> ties = new ArrayDeque<>(1);
    private @Nullable Sorter sorter;
    private int leafPosition;
    private int leafSize;
    private int given;

    /** Whether it holds a leaf, and so needs no job. */
    boolean hasLeaf() {
        return given < leafSize;
    }

    /** Whether the next call must be {@link #nextBlock} and not {@link #step}. */
    boolean hasSortedRows() {
        return hasLeaf() && ties.isEmpty();
    }

    /** Where in the whole output the next block belongs. */
    int position() {
        return leafPosition + given;
    }

    void step(SortJobs jobs) {
        if (!hasLeaf()) {
            jobs.runNext(this);
        }
        if (!ties.isEmpty()) {
            breakTies(Objects.requireNonNull(sorter));
        }
    }

    /** Copies out the next batch of sorted rows, within both caps. */
    Block nextBlock(Pool pool, long maxRows, long maxBytes) {
        Sorter source = Objects.requireNonNull(sorter);
        int count = source.rowsPerBlock(scratch.ids(), given, Math.min(maxRows, leafSize - given), maxBytes);
        Block block = source.gather(pool, Arrays.copyOfRange(scratch.ids(), given, given + count));
        given += count;
        return block;
    }

    /** Forgets the sorted rows that it has not given out, to be ready for another sort. */
    void dropLeaf() {
        given = leafSize;
        sorter = null;
    }

    void takeLeaf(Sorter owner, Range leaf) {
        read(leaf);
        sorter = owner;
        leafPosition = leaf.from();
        leafSize = leaf.size();
        given = 0;
        addTie(0, leafSize, leaf.level());
    }

    /** For a job's own use, since a worker that runs one holds no leaf. */
    RadixSort scratch() {
        return scratch;
    }

    /** The scratch, with the ids of a range no larger than a leaf. */
    RadixSort read(Range range) {
        scratch.expect(range.size());
        range.ids().read(range.from(), range.size(), scratch.ids(), 0);
        return scratch;
    }

    private void breakTies(Sorter owner) {
        RowWords rowWords = owner.words();
        long[] words = scratch.words();
        for (int budget = owner.leafRows(); budget > 0 && !ties.isEmpty(); ) {
            Tie tie = ties.pop();
            budget -= tie.to - tie.from;
            rowWords.load(tie.level, scratch.ids(), tie.from, tie.to, words);
            scratch.sort(tie.from, tie.to);
            for (int from = tie.from, to = from + 1; from < tie.to; from = to++) {
                while (to < tie.to && words[to] == words[from]) {
                    to++;
                }
                if (to - from > 1) {
                    addTie(from, to, rowWords.nextLevel(tie.level, words[from]));
                }
            }
        }
    }

    private void addTie(int from, int to, long level) {
        if (level != RowWords.EQUAL) {
            ties.push(new Tie(from, to, level));
        }
    }

    /** A run of the leaf whose rows agree in every word before {@code level}. */
    private record Tie(int from, int to, long level) {}
}
