package dev.sluice.formats.internal.table;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.formats.internal.storage.Recycler;
import dev.sluice.formats.internal.storage.SourceMemory;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a file.
 *
 * @param constants the scan's columns that the file does not give: its partition's values, and nulls for those it lacks
 */
record FileSplit(FilePiece piece, Map<String, @Nullable Object> constants, Recycler recycler) implements Split {
    BatchSource open(ScanContext scan) {
        // A join may have added a filter since the file was listed.
        try (ConstantFilter filter = new ConstantFilter(scan)) {
            if (!filter.keeps(constants)) {
                return () -> null;
            }
        }
        SourceMemory memory =
                new SourceMemory(scan.memory(), recycler, scan.task().batchBytes() / 4);
        BatchSource stored = piece.open(StoredScan.of(scan, constants.keySet()), memory);
        return new BatchSource() {
            @Override
            public @Nullable CompletableFuture<?> isBlocked() {
                return stored.isBlocked();
            }

            @Override
            public long neededBytes() {
                return memory.neededBytes();
            }

            @Override
            public @Nullable Batch next() {
                if (constants.isEmpty()) {
                    return stored.next();
                }
                try (Batch batch = stored.next()) {
                    return batch == null ? null : withConstants(batch, scan);
                }
            }

            @Override
            public void close() {
                stored.close();
            }
        };
    }

    private Batch withConstants(Batch stored, ScanContext scan) {
        RowType type = scan.columns();
        List<Column> columns = new ArrayList<>(type.size());
        try {
            for (int i = 0; i < type.size(); i++) {
                String name = type.name(i);
                columns.add(
                        constants.containsKey(name)
                                ? Column.constant(scan.memory(), type.type(i), constants.get(name), stored.rowCount())
                                : stored.column(name));
            }
        } catch (RuntimeException | Error e) {
            columns.forEach(Column::close);
            throw e;
        }
        return Batch.of(type, stored.rowCount(), columns);
    }
}
