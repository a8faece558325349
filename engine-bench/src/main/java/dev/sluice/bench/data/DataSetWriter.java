package dev.sluice.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.arrow.ArrowTypes;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Stores generated tables as a {@link DataSet}. No value passes through Sluice on the way, so a bug of the engine's
 * cannot reach the data that it is checked against.
 */
public final class DataSetWriter {
    private static final int CHUNK_ROWS = 1 << 16;
    private static final int PROGRESS_ROWS = 1 << 20;

    private DataSetWriter() {}

    /** Writes to a draft that is renamed when complete. Of several processes one writes, and the others wait for it. */
    public static void write(DataSet target, List<GeneratedTable> tables) throws IOException, SQLException {
        Path lockFile = Path.of(target.folder() + ".lock");
        DataSet draft = new DataSet(Path.of(target.folder() + ".draft"));
        Files.createDirectories(lockFile.getParent());
        try (FileChannel lock = FileChannel.open(lockFile, CREATE, WRITE)) {
            lock.lock();
            if (target.exists()) {
                return;
            }
            createEmpty(draft.folder());
            try (DuckDBConnection database =
                    (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:" + draft.database())) {
                // Otherwise the appender commits every few thousand rows, and they are logged and compressed many
                // times.
                database.setAutoCommit(false);
                for (GeneratedTable table : tables) {
                    createTable(database, table);
                    writeRows(table, database, draft.arrowFile(table.name()));
                    database.commit();
                }
            }
            Files.move(draft.folder(), target.folder(), ATOMIC_MOVE);
        }
    }

    private static void createEmpty(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> leftovers = Files.walk(folder)) {
                for (Path path : leftovers.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
        Files.createDirectory(folder);
    }

    private static void createTable(DuckDBConnection database, GeneratedTable table) throws SQLException {
        String columns = table.type().names().stream()
                .map(name -> name + " " + table.type().type(name))
                .collect(joining(", "));
        try (Statement statement = database.createStatement()) {
            statement.execute("CREATE TABLE " + table.name() + " (" + columns + ")");
        }
    }

    private static void writeRows(GeneratedTable table, DuckDBConnection database, Path arrowFile)
            throws IOException, SQLException {
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot chunk = VectorSchemaRoot.create(ArrowTypes.schema(table.type()), allocator);
                FileChannel file = FileChannel.open(arrowFile, CREATE, WRITE);
                ArrowStreamWriter writer = new ArrowStreamWriter(chunk, null, file);
                DuckDBAppender appender = database.createAppender(DuckDBConnection.DEFAULT_SCHEMA, table.name())) {
            Iterator<List<@Nullable Object>> rows = table.rows().iterator();
            long written = 0;
            while (rows.hasNext()) {
                fill(chunk, appender, table.type(), rows);
                writer.writeBatch();
                written += chunk.getRowCount();
                if (written % PROGRESS_ROWS == 0 || !rows.hasNext()) {
                    System.err.printf("  %s: %,d rows%n", table.name(), written);
                }
            }
            // Closing an appender swallows errors.
            appender.flush();
        }
    }

    private static void fill(
            VectorSchemaRoot chunk, DuckDBAppender appender, RowType type, Iterator<List<@Nullable Object>> rows)
            throws SQLException {
        chunk.allocateNew();
        int row = 0;
        for (; row < CHUNK_ROWS && rows.hasNext(); row++) {
            List<@Nullable Object> values = rows.next();
            appender.beginRow();
            for (int column = 0; column < type.size(); column++) {
                store(values.get(column), type.type(column), chunk.getVector(column), row, appender);
            }
            appender.endRow();
        }
        chunk.setRowCount(row);
    }

    private static void store(@Nullable Object value, Type type, FieldVector vector, int row, DuckDBAppender appender)
            throws SQLException {
        if (value == null) {
            vector.setNull(row);
            appender.appendNull();
            return;
        }
        switch (type.kind()) {
            case DOUBLE -> {
                ((Float8Vector) vector).setSafe(row, (double) value);
                appender.append((double) value);
            }
            case INTEGER -> {
                ((IntVector) vector).setSafe(row, (int) value);
                appender.append((int) value);
            }
            case BIGINT -> {
                ((BigIntVector) vector).setSafe(row, (long) value);
                appender.append((long) value);
            }
            case DECIMAL -> {
                ((DecimalVector) vector).setSafe(row, (BigDecimal) value);
                appender.append((BigDecimal) value);
            }
            case DATE -> {
                ((DateDayVector) vector).setSafe(row, Math.toIntExact(((LocalDate) value).toEpochDay()));
                appender.append((LocalDate) value);
            }
            case VARCHAR -> {
                ((VarCharVector) vector).setSafe(row, ((String) value).getBytes(UTF_8));
                appender.append((String) value);
            }
            default -> throw new IllegalArgumentException("a data set cannot hold " + type);
        }
    }
}
