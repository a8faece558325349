package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.internal.vector.StoredRows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Stores rows so that those with neighbouring first keys share pages. A sort goes through the keys from front to back, and
 * then finds the rows that it needs in a part of memory that fits the cache, instead of missing once for each value.
 *
 * <p>Nothing depends on the rows' places, so the cuts come from one block. If that was a poor sample, as of ordered
 * input, most rows go to one cluster and stay as they arrived. One thread.
 */
final class Clusters implements AutoCloseable {
    private final int keyChannel;
    private final KeyWords key;
    private final Splitters splitters;
    private final RowStore[] stores;
    private final long bytesOfOpenPages;
    private final Decoded decoded = new Decoded();
    private long[] words = {};
    private int[] buckets = {};
    private long bytes;

    /** Makes at most {@code count} clusters. That and the rows of the borrowed sample must be two or more. */
    Clusters(Pool pool, SortOrder order, Block sample, int count) {
        this.keyChannel = order.channel(0);
        this.key = new KeyWords(order.type().type(keyChannel), order.keys().get(0));
        int rows = sample.rowCount();
        RadixSort sorted = new RadixSort();
        sorted.expect(rows);
        key.firstWords(decoded.set(sample.column(keyChannel)), sorted.words());
        sorted.sort(0, rows);
        this.splitters = new Splitters(sorted.words(), rows, (rows + count - 1) / count);
        this.stores = new RowStore[splitters.bucketCount() / 2];
        Arrays.setAll(stores, cluster -> new RowStore(pool, sample.type()));
        this.bytesOfOpenPages = stores.length * pageBytes(sample);
    }

    /** About what each cluster holds for the page that it is filling with rows like these. */
    static long pageBytes(Block sample) {
        return Math.max(1, sample.bytes() / sample.rowCount()) * StoredRows.PAGE_ROWS;
    }

    long bytes() {
        return bytes;
    }

    /** What to reserve before {@link #append}: every cluster may start a page. */
    long bytesToAppend(Block block) {
        return 2 * block.bytes() + bytesOfOpenPages;
    }

    /** Copies a borrowed block. */
    void append(Block block) {
        int[] ends = new int[stores.length];
        int[] rows = arrange(block, ends);
        for (int cluster = 0, start = 0; cluster < stores.length; start = ends[cluster++]) {
            if (ends[cluster] > start) {
                bytes -= stores[cluster].bytes();
                stores[cluster].append(block, Arrays.copyOfRange(rows, start, ends[cluster]), ends[cluster] - start);
                bytes += stores[cluster].bytes();
            }
        }
    }

    /** Hands the rows over one cluster at a time, so that the caller owns whatever is finished when an allocation fails. */
    void finishInto(List<StoredRows> parts) {
        Stream.of(stores).forEach(store -> parts.add(store.finish()));
    }

    @Override
    public void close() {
        Stream.of(stores).forEach(RowStore::close);
    }

    /** Lists a block's rows cluster by cluster, and sets where each cluster's end. */
    private int[] arrange(Block block, int[] ends) {
        int count = block.rowCount();
        if (words.length < count) {
            words = new long[count];
            buckets = new int[count];
        }
        key.firstWords(decoded.set(block.column(keyChannel)), words);
        splitters.classify(words, count, buckets);
        for (int row = 0; row < count; row++) {
            ends[buckets[row] >>> 1]++;
        }
        for (int cluster = 0, start = 0; cluster < ends.length; cluster++) {
            int size = ends[cluster];
            ends[cluster] = start;
            start += size;
        }
        int[] rows = new int[count];
        for (int row = 0; row < count; row++) {
            rows[ends[buckets[row] >>> 1]++] = row;
        }
        return rows;
    }
}
