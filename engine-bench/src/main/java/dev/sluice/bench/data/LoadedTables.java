package dev.sluice.bench.data;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.arrow.ArrowImport;
import dev.sluice.table.MemoryTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** The tables of a data set in Sluice's memory, each loaded when a plan first names it. Used by one thread. */
public final class LoadedTables implements AutoCloseable {
    private final DataSet data;
    private final Map<String, MemoryTable> tables = new LinkedHashMap<>();
    private Duration loadTime = Duration.ZERO;

    public LoadedTables(DataSet data) {
        this.data = data;
    }

    public PlanBuilder scan(String table) {
        return PlanBuilder.scan(tables.computeIfAbsent(table, this::load));
    }

    public DataSet dataSet() {
        return data;
    }

    /** The names of the tables loaded so far. */
    public List<String> names() {
        return List.copyOf(tables.keySet());
    }

    /** The time spent reading and encoding them. */
    public Duration loadTime() {
        return loadTime;
    }

    public long bytes() {
        return tables.values().stream().mapToLong(MemoryTable::bytes).sum();
    }

    @Override
    public void close() {
        tables.values().forEach(MemoryTable::close);
    }

    private MemoryTable load(String name) {
        System.err.println("Loading " + name);
        long start = System.nanoTime();
        try (BufferAllocator allocator = new RootAllocator();
                FileChannel file = FileChannel.open(data.arrowFile(name));
                ArrowStreamReader reader = new ArrowStreamReader(file, allocator);
                MemoryTable.Builder table = MemoryTable.builder(
                        ArrowImport.rowType(reader.getVectorSchemaRoot().getSchema(), null))) {
            while (reader.loadNextBatch()) {
                table.append(reader.getVectorSchemaRoot());
            }
            return table.build().named(name);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot read " + name + ". Delete " + data.folder() + " to have it generated again.", e);
        } finally {
            loadTime = loadTime.plusNanos(System.nanoTime() - start);
        }
    }
}
