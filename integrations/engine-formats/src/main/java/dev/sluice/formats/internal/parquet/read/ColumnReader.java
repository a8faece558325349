package dev.sluice.formats.internal.parquet.read;

import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ColumnTest;
import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.parquet.layout.Chunk;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.storage.RangeStream;
import dev.sluice.formats.internal.storage.SourceMemory;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one of a scan's columns from a row group, and tests it against the scan's filters on it. */
final class ColumnReader implements AutoCloseable {
    /** Tests that keep more than this cost more than they save, so they are left to the engine for a while. */
    private static final double WORTHWHILE_SHARE = 0.8;

    private static final int RESTING_BATCHES = 16;

    private final String name;
    private final Field field;
    private final MemoryPool memory;
    private final IdentityHashMap<Field.Leaf, NestedReader> nested = new IdentityHashMap<>();
    private final List<LeafReader> leaves = new ArrayList<>();
    private final List<ColumnTest> tests = new ArrayList<>();
    private int leavesRead;
    private double keptShare;
    private int resting;

    /** The leaves' streams come from {@code streams}, in order. */
    ColumnReader(
            String name, Field field, Map<Integer, Chunk> chunks, Iterator<RangeStream> streams, SourceMemory memory) {
        this.name = name;
        this.field = field;
        this.memory = memory.pool();
        for (Field.Leaf leaf : field.leaves()) {
            Chunk chunk = Objects.requireNonNull(chunks.get(leaf.index()));
            if (field instanceof Field.Leaf) {
                leaves.add(new FlatReader(leaf, chunk, streams.next(), memory));
            } else {
                NestedReader reader = new NestedReader(leaf, chunk, streams.next(), memory);
                nested.put(leaf, reader);
                leaves.add(reader);
            }
        }
    }

    /** The leaf that is being read, or else the column. */
    String place() {
        return leavesRead < leaves.size() ? leaves.get(leavesRead).leaf.path() : name;
    }

    boolean isFlat() {
        return field instanceof Field.Leaf;
    }

    /** Has a flat column test its rows. A join's set goes first, as it leaves little for the range that comes with it. */
    void add(ColumnFilter filter, ScanContext scan) {
        tests.add(filter instanceof ColumnFilter.Membership ? 0 : tests.size(), scan.newTest(filter));
        resting = 0;
    }

    void startBatch() {
        leavesRead = 0;
        resting = Math.max(0, resting - 1);
        leaves.forEach(LeafReader::startBatch);
    }

    boolean filters() {
        return !tests.isEmpty() && resting == 0;
    }

    /** The share of rows that its tests lately kept, by which columns take their turns. */
    double rank() {
        return filters() ? keptShare : 2;
    }

    /** Null once the selected rows are read, or else what to wait for before calling again. */
    @Nullable
    CompletableFuture<?> read(Selection selection) {
        for (; leavesRead < leaves.size(); leavesRead++) {
            CompletableFuture<?> wait = leaves.get(leavesRead).read(selection);
            if (wait != null) {
                return wait;
            }
        }
        return null;
    }

    /** Fills {@code slots} with those of the {@code count} rows that are to stay, and returns how many are. */
    int test(int[] slots, int count) {
        int kept = leaves.get(0).decoded.test(tests, slots);
        keptShare = (double) kept / count;
        if (keptShare <= WORTHWHILE_SHARE) {
            return kept;
        }
        resting = RESTING_BATCHES;
        return count;
    }

    /** Drops all but some of the rows that a flat column has read. */
    void keep(int[] slots, int kept) {
        leaves.get(0).decoded.keep(slots, kept);
    }

    Column toColumn(int count) {
        if (field instanceof Field.Absent) {
            return Column.constant(memory, field.type(), null, count);
        }
        return isFlat()
                ? leaves.get(0).decoded.toColumn()
                : Assembler.assemble(field, leaf -> Objects.requireNonNull(nested.get(leaf)), memory);
    }

    /** About how many bytes the rows that were read take. */
    long size() {
        long bytes = 0;
        for (LeafReader leaf : leaves) {
            bytes += leaf.decoded.size();
        }
        return bytes;
    }

    @Override
    public void close() {
        tests.forEach(ColumnTest::close);
        leaves.forEach(LeafReader::close);
    }
}
