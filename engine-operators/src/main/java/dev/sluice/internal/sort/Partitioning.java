package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.memory.Memory;

/**
 * Cuts a large range into consecutive smaller ones by one word of its rows, in jobs that run in parallel: first each
 * piece counts its rows into buckets, then each moves its ids to their buckets' places. Whoever ends the last piece of
 * a stage starts the next. Thread-safe.
 */
final class Partitioning {
    private static final int MAX_PARTS = 1024;
    private static final int SAMPLES_PER_PART = 8;

    /** Parts aim well below the size of a leaf, so that few of them miss it by chance. */
    private static final int PARTS_PER_LEAF = 4;

    private final Sorter sorter;
    private final Range range;
    private final Splitters splitters;
    private final RowIds.Written target;

    // Guarded by this; a stage reads freely what the one before it wrote.
    private final int[] sizes;
    private final int[] nextPositions;
    private int rowsCounted;
    private int rowsMoved;

    Partitioning(Sorter sorter, Range range, SortWorker worker) {
        this.sorter = sorter;
        this.range = range;
        this.splitters = sample(sorter, range, worker.scratch());
        this.target = sorter.otherThan(range.ids());
        this.sizes = new int[splitters.bucketCount()];
        this.nextPositions = new int[sizes.length];
    }

    void start() {
        sorter.inPieces(range, this::count);
    }

    private static Splitters sample(Sorter sorter, Range range, RadixSort scratch) {
        int wanted = range.size() / (sorter.leafRows() / PARTS_PER_LEAF);
        int count = Math.min(sorter.leafRows(), SAMPLES_PER_PART * Math.min(MAX_PARTS, wanted));
        int stride = range.size() / count;
        scratch.expect(count);
        for (int i = 0; i < count; i++) {
            // At a fixed stride, periodic input would show the sample only one of its values.
            int position = range.from() + i * stride + Math.floorMod(Hash.of(i), stride);
            range.ids().read(position, 1, scratch.ids(), i);
        }
        sorter.words().load(range.level(), scratch.ids(), 0, count, scratch.words());
        scratch.sort(0, count);
        return new Splitters(scratch.words(), count, SAMPLES_PER_PART);
    }

    private void count(SortWorker worker, Range piece) {
        RadixSort scratch = worker.read(piece);
        sorter.words().load(piece.level(), scratch.ids(), 0, piece.size(), scratch.words());
        int[] buckets = scratch.ids();
        splitters.classify(scratch.words(), piece.size(), buckets);
        int[] counts = new int[sizes.length];
        long numbers = bucketNumbers(piece);
        for (int i = 0, size = piece.size(); i < size; i++) {
            counts[buckets[i]]++;
            Memory.setShortAt(numbers, i, (short) buckets[i]);
        }
        if (addCounts(counts, piece.size())) {
            startMoving();
        }
    }

    private synchronized boolean addCounts(int[] counts, int rows) {
        for (int bucket = 0; bucket < counts.length; bucket++) {
            sizes[bucket] += counts[bucket];
        }
        rowsCounted += rows;
        return rowsCounted == range.size();
    }

    private void startMoving() {
        for (int bucket = 0, position = range.from(); bucket < sizes.length; position += sizes[bucket++]) {
            if (sizes[bucket] == range.size()) {
                scheduleBuckets(range.ids());
                return;
            }
            nextPositions[bucket] = position;
        }
        sorter.inPieces(range, this::move);
    }

    private void move(SortWorker worker, Range piece) {
        int[] ids = worker.read(piece).ids();
        int size = piece.size();
        long numbers = bucketNumbers(piece);
        int[] places = new int[sizes.length];
        for (int i = 0; i < size; i++) {
            places[Memory.shortAt(numbers, i)]++;
        }
        claim(places);
        long address = target.address();
        for (int i = 0; i < size; i++) {
            Memory.setIntAt(address, places[Memory.shortAt(numbers, i)]++, ids[i]);
        }
        if (addMoved(size)) {
            scheduleBuckets(target);
        }
    }

    /** Replaces each bucket's count with the first of that many positions in it. */
    private synchronized void claim(int[] counts) {
        for (int bucket = 0; bucket < counts.length; bucket++) {
            int first = nextPositions[bucket];
            nextPositions[bucket] += counts[bucket];
            counts[bucket] = first;
        }
    }

    private synchronized boolean addMoved(int rows) {
        rowsMoved += rows;
        return rowsMoved == range.size();
    }

    /** Small neighbours stay together, or they would come out as tiny batches. */
    private void scheduleBuckets(RowIds ids) {
        int small = sorter.leafRows() / PARTS_PER_LEAF;
        int from = range.from();
        int to = from;
        for (int bucket = 0; bucket < sizes.length; bucket++) {
            int size = sizes[bucket];
            if (size > small || to - from > small) {
                sorter.schedule(new Range(from, to, ids, range.level()));
                from = to;
            }
            to += size;
            if (size > small) {
                sorter.schedule(new Range(from, to, ids, levelOf(bucket)));
                from = to;
            }
        }
        sorter.schedule(new Range(from, to, ids, range.level()));
    }

    private long levelOf(int bucket) {
        return Splitters.holdsOneWord(bucket)
                ? sorter.words().nextLevel(range.level(), splitters.wordOf(bucket))
                : range.level();
    }

    private long bucketNumbers(Range piece) {
        return sorter.bucketNumbers() + (long) Short.BYTES * piece.from();
    }
}
