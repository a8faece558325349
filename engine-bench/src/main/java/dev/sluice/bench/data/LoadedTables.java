package dev.sluice.bench.data;

import static java.util.stream.Collectors.toSet;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.Parquet;
import dev.sluice.internal.arrow.ArrowImport;
import dev.sluice.sql.Sql;
import dev.sluice.table.MemoryTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** The tables of a data set as Sluice reads them, each loaded or opened when a plan first names it. Used by one thread. */
public final class LoadedTables implements AutoCloseable {
    /** Some columns of a table; none stands for all. */
    private record Part(String table, List<String> columns) {}

    private final DataSet data;
    private final Source source;
    private final Map<Part, MemoryTable> tables = new LinkedHashMap<>();
    private final Map<String, Table> files = new LinkedHashMap<>();
    private Duration loadTime = Duration.ZERO;

    public LoadedTables(DataSet data) {
        this(data, Source.MEMORY);
    }

    public LoadedTables(DataSet data, Source source) {
        this.data = data;
        this.source = source;
    }

    /** Scans the whole table, or a table of just the given columns. */
    public PlanBuilder scan(String table, String... columns) {
        PlanBuilder scan = PlanBuilder.scan(table(table, List.of(columns)));
        return source == Source.PARQUET && columns.length > 0 ? scan.select(columns) : scan;
    }

    /** A planner that knows the tables whose names occur in the texts. */
    public Sql sqlFor(List<String> texts) throws IOException {
        Set<String> words = texts.stream()
                .flatMap(text -> Pattern.compile("\\W+").splitAsStream(text.toLowerCase(Locale.ROOT)))
                .collect(toSet());
        Sql.Builder sql = Sql.builder();
        data.tableNames().stream().filter(words::contains).forEach(name -> sql.table(name, table(name, List.of())));
        return sql.build();
    }

    public DataSet dataSet() {
        return data;
    }

    public Source source() {
        return source;
    }

    /** The tables whose files have been opened so far. */
    public Set<String> openedFiles() {
        return files.keySet();
    }

    /** The columns loaded so far, by table. */
    public Map<String, Set<String>> columns() {
        Map<String, Set<String>> columns = new LinkedHashMap<>();
        tables.forEach((part, table) -> columns.computeIfAbsent(part.table(), name -> new LinkedHashSet<>())
                .addAll(table.rowType().names()));
        return columns;
    }

    /** The time spent reading and encoding them. */
    public Duration loadTime() {
        return loadTime;
    }

    public long bytes() {
        return tables.values().stream().mapToLong(MemoryTable::usedBytes).sum();
    }

    @Override
    public void close() {
        tables.values().forEach(MemoryTable::close);
    }

    private Table table(String name, List<String> columns) {
        return source == Source.PARQUET
                ? files.computeIfAbsent(name, absent -> Parquet.table(data.parquetFile(name)))
                : tables.computeIfAbsent(new Part(name, columns), this::load);
    }

    private MemoryTable load(Part part) {
        String name = part.table();
        System.err.println("Loading " + name + (part.columns().isEmpty() ? "" : " " + part.columns()));
        long start = System.nanoTime();
        try (BufferAllocator allocator = new RootAllocator();
                FileChannel file = FileChannel.open(data.arrowFile(name));
                ArrowStreamReader reader = new ArrowStreamReader(file, allocator);
                MemoryTable.Builder table = MemoryTable.builder(
                        ArrowImport.rowType(select(part, reader).getSchema(), null))) {
            while (reader.loadNextBatch()) {
                table.append(select(part, reader));
            }
            return table.build().named(name);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot read " + name + ". Delete " + data.folder() + " to have it generated again.", e);
        } finally {
            loadTime = loadTime.plusNanos(System.nanoTime() - start);
        }
    }

    /** A view of the reader's vectors, which the reader closes. */
    private static VectorSchemaRoot select(Part part, ArrowStreamReader reader) throws IOException {
        VectorSchemaRoot all = reader.getVectorSchemaRoot();
        return part.columns().isEmpty()
                ? all
                : new VectorSchemaRoot(
                        part.columns().stream().map(all::getVector).toList());
    }
}
