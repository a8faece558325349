package dev.sluice.table;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.batch.Batch;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.connector.TableStatistics;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.arrow.ArrowImport;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.table.Segment;
import dev.sluice.internal.table.SegmentBuilder;
import dev.sluice.internal.table.SegmentSnapshot;
import dev.sluice.internal.table.TableContents;
import dev.sluice.internal.vector.Block;
import dev.sluice.type.RowType;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * A table held off the heap, which any number of engines can scan. Its memory is its own and counts against no engine's
 * limit; its maker closes it. Thread-safe: a query sees the rows that the table had when its task started, whatever
 * happens to it afterwards.
 */
public final class MemoryTable implements Table, AutoCloseable {
    private static final String DEFAULT_NAME = "memory";

    private final RowType type;
    private final TableContents contents;
    private volatile String name = DEFAULT_NAME;

    private MemoryTable(RowType type, Segment rows) {
        this.type = type;
        this.contents = new TableContents(type, this::name, rows);
    }

    /**
     * A table that shares the root's values instead of copying them. The root stays the caller's, who may close it at
     * once but must not overwrite its values; close the table before the root's allocator.
     */
    public static MemoryTable of(VectorSchemaRoot rows) {
        return of(rows, null);
    }

    /** Like {@link #of(VectorSchemaRoot)}, for a root with dictionary-encoded columns. */
    public static MemoryTable of(VectorSchemaRoot rows, @Nullable DictionaryProvider dictionaries) {
        RowType type = ArrowImport.rowType(rows.getSchema(), dictionaries);
        Pool pool = Pool.standalone(DEFAULT_NAME);
        return new MemoryTable(
                type, new Segment(pool, ArrowImport.blocks(pool, rows, dictionaries, Segment.PAGE_ROWS)));
    }

    /** A table of literal rows, whose values are of the classes that {@link dev.sluice.type.Type.Kind} names. */
    public static MemoryTable ofRows(RowType type, List<? extends List<?>> rows) {
        try (Builder builder = builder(type)) {
            return builder.appendRows(rows).build();
        }
    }

    /** Starts a table that copies its rows and encodes them, which takes less memory and scans faster than sharing. */
    public static Builder builder(RowType type) {
        return new Builder(type);
    }

    /** Sets the name that plans built from now on print; returns this table. */
    public MemoryTable named(String newName) {
        name = newName;
        return this;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public RowType rowType() {
        return type;
    }

    public long rowCount() {
        return contents.total(Segment::rowCount);
    }

    /** The off-heap bytes that the table's rows take. */
    public long usedBytes() {
        return contents.total(Segment::bytes);
    }

    /** Adds a copy of the root's rows, all at once. The root stays the caller's. */
    public void append(VectorSchemaRoot rows) {
        try (Builder builder = builder(type);
                MemoryTable copy = builder.append(rows).build()) {
            append(copy);
        }
    }

    /** Adds the rows of another table, all at once. The two share them, and the other stays the caller's to close. */
    public void append(MemoryTable rows) {
        try (SegmentSnapshot added = snapshotOf(rows)) {
            contents.append(added);
        }
    }

    /** Like {@link #append(MemoryTable)}, in place of the rows that the table has. */
    public void replace(MemoryTable rows) {
        try (SegmentSnapshot replacement = snapshotOf(rows)) {
            contents.replace(replacement);
        }
    }

    /** Reads a column when first asked about it, and remembers its figures until the rows change. */
    @Override
    public TableStatistics statistics() {
        return contents.statistics();
    }

    @Override
    public TableSnapshot snapshot() {
        return contents.snapshot();
    }

    /** Frees the rows, as soon as no query and no batch uses them. */
    @Override
    public void close() {
        contents.close();
    }

    private SegmentSnapshot snapshotOf(MemoryTable other) {
        requireType(type, other.type);
        return other.contents.snapshot();
    }

    private static void requireType(RowType table, RowType rows) {
        if (!rows.equals(table)) {
            throw new SluiceException(TYPE_MISMATCH, "rows of " + rows + " for a table of " + table);
        }
    }

    /** Collects the rows of one table. Close it if it may not reach {@link #build}. Thread-safe. */
    public static final class Builder implements AutoCloseable {
        private final RowType type;
        private final Pool pool = Pool.standalone(DEFAULT_NAME);
        private @Nullable SegmentBuilder segment;

        private Builder(RowType type) {
            this.type = type;
            this.segment = new SegmentBuilder(pool, type);
        }

        /** Copies the root's rows; the root stays the caller's, to refill or close. */
        public Builder append(VectorSchemaRoot rows) {
            return append(rows, null);
        }

        /** Like {@link #append(VectorSchemaRoot)}, for a root with dictionary-encoded columns. */
        public Builder append(VectorSchemaRoot rows, @Nullable DictionaryProvider dictionaries) {
            return copy(ArrowImport.blocks(pool, rows, dictionaries, Segment.PAGE_ROWS));
        }

        /** Copies a batch's rows, and closes it. */
        public Builder append(Batch batch) {
            return copy(List.of(Batches.take(batch)));
        }

        /** Copies literal rows, as {@link MemoryTable#ofRows} takes them. */
        public Builder appendRows(List<? extends List<?>> rows) {
            return copy(List.of(Block.ofRows(pool, type, rows)));
        }

        /** Makes the table, for the caller to close, and closes this builder. */
        public synchronized MemoryTable build() {
            try {
                return new MemoryTable(type, open().finish());
            } finally {
                close();
            }
        }

        @Override
        public synchronized void close() {
            if (segment != null) {
                segment.close();
                segment = null;
            }
        }

        private synchronized Builder copy(List<Block> blocks) {
            try {
                SegmentBuilder target = open();
                for (Block block : blocks) {
                    requireType(type, block.type());
                    append(target, block);
                }
                return this;
            } finally {
                blocks.forEach(Block::close);
            }
        }

        /** A copy that fails halfway leaves columns of different lengths, which must never become a table. */
        private void append(SegmentBuilder target, Block block) {
            try {
                target.append(block);
            } catch (RuntimeException | Error e) {
                close();
                throw e;
            }
        }

        private SegmentBuilder open() {
            if (segment == null) {
                throw new SluiceException(USE_AFTER_CLOSE, "this builder is closed, or has built its table");
            }
            return segment;
        }
    }
}
