package dev.sluice.formats.internal.parquet.metadata;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.parquet.read.RowGroupSource;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.SourceMemory;
import dev.sluice.formats.internal.table.ColumnPart;
import dev.sluice.formats.internal.table.FileContents;
import dev.sluice.formats.internal.table.FilePiece;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.parquet.format.RowGroup;

/**
 * What is kept of a footer once it is checked. Each row group is a piece. Immutable.
 *
 * @param statistics by {@link Field.Leaf#index}
 */
record ParquetFile(
        InputFile file, Schema schema, List<StatisticsReader> statistics, List<StoredGroup> groups, long heapBytes)
        implements FileContents {
    /** About the heap for a leaf of the schema or for a chunk, without its names and bounds. */
    private static final int ENTRY_BYTES = 256;

    static ParquetFile of(InputFile file, Footer footer) {
        return of(file, footer, schema(file, footer), group -> true);
    }

    static Schema schema(InputFile file, Footer footer) {
        try {
            return new Schema(footer.metadata().schema);
        } catch (SluiceException e) {
            throw e.in(file.name());
        }
    }

    static ParquetFile of(InputFile file, Footer footer, Schema schema, Predicate<RowGroup> wanted) {
        List<StatisticsReader> statistics = schema.leaves().stream()
                .map(leaf -> new StatisticsReader(leaf, schema.order(leaf), footer.metadata()))
                .toList();
        List<StoredGroup> groups = new GroupReader(file, footer, schema.leaves(), statistics).read(wanted);
        long entries = (groups.size() + 1L) * schema.leaves().size();
        return new ParquetFile(file, schema, statistics, groups, entries * ENTRY_BYTES + file.size() - footer.offset());
    }

    @Override
    public RowType rowType() {
        return schema.rowType();
    }

    @Override
    public long estimateRows() {
        return Math.round(groups.stream().mapToDouble(StoredGroup::rows).sum());
    }

    @Override
    public List<ColumnPart> parts(String column) {
        return schema.field(column) instanceof Field.Leaf leaf ? ColumnParts.of(file, groups, leaf) : List.of();
    }

    @Override
    public CompletableFuture<List<FilePiece>> split(ScanContext scan) {
        List<Condition> conditions = Condition.of(scan, schema);
        return CompletableFuture.completedFuture(groups.stream()
                .filter(group -> group.mayMatch(conditions))
                .<FilePiece>map(group -> (opened, memory) -> open(group, opened, memory))
                .toList());
    }

    /** The statistics are asked again, since a join's filters arrive while the scan runs. */
    private BatchSource open(StoredGroup group, ScanContext scan, SourceMemory memory) {
        List<Condition> conditions = Condition.of(scan, schema);
        if (!group.mayMatch(conditions)) {
            return () -> null;
        }
        GroupPlanner planner = new GroupPlanner(this, group, scan.columns(), conditions);
        return planner.indexes().isEmpty()
                ? new RowGroupSource(file, planner.plan(), scan, memory)
                : new IndexedSource(file, planner, scan, memory);
    }
}
