package dev.sluice.internal.join.table;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;

/**
 * The code and id of every build row that can match, on their way into an index. Each chunk of a few pages is sorted by
 * partition, by any driver; a partition is then one run from each chunk.
 */
final class PartitionedCodes implements AutoCloseable {
    private static final int CHUNK_PAGES = 4;
    private static final int CHUNK_ROWS = CHUNK_PAGES * StoredRows.PAGE_ROWS;
    private static final int PARTITION_ROWS = 1 << 15;
    private static final int MAX_PARTITION_BITS = 8;

    /** What it costs to go to another chunk, in rows. */
    private static final int RUN_COST = 8;

    private final StoredKeys keys;
    private final KeyCoding coding;
    private final KeyIndex index;
    private final int chunkCount;
    private final Region entries;

    /** For each chunk, the entry at which each partition's run starts, and that at which the last one ends. */
    private final Region runStarts;

    // Guarded by this.
    private final int[] rowsBefore;

    /** Takes a run of {@link Entries}. */
    @FunctionalInterface
    interface Visitor {
        void visit(long run, int count);
    }

    PartitionedCodes(StoredKeys keys, KeyCoding coding, KeyIndex index) {
        this.keys = keys;
        this.coding = coding;
        this.index = index;
        this.chunkCount = (keys.rows().pageCount() + CHUNK_PAGES - 1) / CHUNK_PAGES;
        this.rowsBefore = new int[index.partitionCount() + 1];
        this.entries = new Region(Entries.BYTES * keys.rows().idLimit());
        this.runStarts = new Region((long) Integer.BYTES * rowsBefore.length * chunkCount);
    }

    /** The logarithm of the number of partitions that suits so many rows. */
    static int partitionBits(int rows) {
        return Math.min(MAX_PARTITION_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(rows / PARTITION_ROWS));
    }

    long bytes() {
        return entries.bytes() + runStarts.bytes();
    }

    void allocate(Pool pool) {
        entries.allocate(pool);
        runStarts.allocate(pool);
    }

    int chunkCount() {
        return chunkCount;
    }

    /** Codes and sorts the rows of one chunk, and readies their links. */
    void sort(int chunk, Chains chains) {
        StoredRows rows = keys.rows();
        int firstPage = chunk * CHUNK_PAGES;
        long[][] codes = new long[Math.min(CHUNK_PAGES, rows.pageCount() - firstPage)][];
        int[] starts = new int[rowsBefore.length];
        for (int i = 0; i < codes.length; i++) {
            Block page = rows.page(firstPage + i);
            codes[i] = coding.newEncoder().encode(page, keys.channels());
            count(codes[i], page.rowCount(), starts);
            chains.unlink((firstPage + i) << StoredRows.PAGE_SHIFT, page.rowCount());
        }
        for (int partition = 1; partition < starts.length; partition++) {
            starts[partition] += starts[partition - 1];
        }
        record(chunk, starts);
        for (int i = 0; i < codes.length; i++) {
            int page = firstPage + i;
            place(codes[i], rows.page(page).rowCount(), page << StoredRows.PAGE_SHIFT, entriesOf(chunk), starts);
        }
    }

    /** The rows of all earlier partitions, once every chunk is sorted. */
    synchronized int rowsBefore(int partition) {
        return rowsBefore[partition];
    }

    int rowsIn(int partition) {
        return rowsBefore(partition + 1) - rowsBefore(partition);
    }

    /** The job that shows a visitor all the runs of a partition. */
    Job visit(int partition, Visitor visitor) {
        return new Job() {
            private int chunk;

            @Override
            public boolean step() {
                for (int work = 0; chunk < chunkCount && work < CHUNK_ROWS / 2; chunk++) {
                    int start = Memory.intAt(runStartsOf(chunk), partition);
                    int count = Memory.intAt(runStartsOf(chunk), partition + 1) - start;
                    visitor.visit(Entries.address(entriesOf(chunk), start), count);
                    work += count + RUN_COST;
                }
                return chunk == chunkCount;
            }
        };
    }

    @Override
    public void close() {
        entries.close();
        runStarts.close();
    }

    /** Counts each row under the partition after its own, so that running sums give where each starts. */
    private void count(long[] codes, int count, int[] counts) {
        long absent = coding.absent();
        for (int i = 0; i < count; i++) {
            if (codes[i] != absent) {
                counts[index.partitionOf(codes[i]) + 1]++;
            }
        }
    }

    private synchronized void record(int chunk, int[] starts) {
        for (int partition = 0; partition < starts.length; partition++) {
            Memory.setIntAt(runStartsOf(chunk), partition, starts[partition]);
            rowsBefore[partition] += starts[partition];
        }
    }

    private void place(long[] codes, int count, int firstId, long target, int[] nextEntries) {
        long absent = coding.absent();
        for (int i = 0; i < count; i++) {
            if (codes[i] != absent) {
                int entry = nextEntries[index.partitionOf(codes[i])]++;
                Entries.setCode(target, entry, codes[i]);
                Entries.setId(target, entry, firstId + i);
            }
        }
    }

    private long entriesOf(int chunk) {
        return Entries.address(entries.address(), chunk * CHUNK_ROWS);
    }

    private long runStartsOf(int chunk) {
        return runStarts.address() + (long) Integer.BYTES * rowsBefore.length * chunk;
    }
}
