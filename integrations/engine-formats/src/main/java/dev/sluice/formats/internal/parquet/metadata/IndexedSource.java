package dev.sluice.formats.internal.parquet.metadata;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.parquet.layout.RowGroupPlan;
import dev.sluice.formats.internal.parquet.read.RowGroupSource;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.RangeStream;
import dev.sluice.formats.internal.storage.ReadAhead;
import dev.sluice.formats.internal.storage.SourceMemory;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Fetches a row group's page indexes, and then reads the pages that they leave. For one thread at a time. */
final class IndexedSource implements BatchSource {
    private final InputFile file;
    private final GroupPlanner planner;
    private final ScanContext scan;
    private final SourceMemory memory;
    private final ReadAhead indexes;
    private int accepted;
    private @Nullable BatchSource rows;

    IndexedSource(InputFile file, GroupPlanner planner, ScanContext scan, SourceMemory memory) {
        this.file = file;
        this.planner = planner;
        this.scan = scan;
        this.memory = memory;
        this.indexes = ReadAhead.of(
                file,
                planner.indexes().stream().map(index -> List.of(index.bytes())).toList(),
                scan,
                memory);
    }

    @Override
    public @Nullable CompletableFuture<?> isBlocked() {
        if (rows == null) {
            CompletableFuture<?> fetching = acceptIndexes();
            if (fetching != null) {
                return fetching;
            }
            indexes.close();
            RowGroupPlan plan = planner.plan();
            rows = plan.rows().isEmpty() ? () -> null : new RowGroupSource(file, plan, scan, memory);
        }
        return rows.isBlocked();
    }

    @Override
    public @Nullable Batch next() {
        return rows != null ? rows.next() : Batch.ofRows(scan.memory(), scan.columns(), List.of());
    }

    @Override
    public void close() {
        indexes.close();
        if (rows != null) {
            rows.close();
        }
    }

    /** Null once the planner has them all. */
    private @Nullable CompletableFuture<?> acceptIndexes() {
        for (; accepted < planner.indexes().size(); accepted++) {
            GroupPlanner.Index index = planner.indexes().get(accepted);
            RangeStream stream = indexes.stream(accepted);
            int length = (int) index.bytes().length();
            CompletableFuture<?> fetching = stream.await(index.bytes().offset(), length);
            if (fetching != null) {
                return fetching;
            }
            ByteBuffer bytes = stream.bytes(index.bytes().offset(), length);
            planner.accept(index, new ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), length));
        }
        return null;
    }
}
