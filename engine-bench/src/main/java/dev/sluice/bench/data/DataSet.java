package dev.sluice.bench.data;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A folder that holds the same tables twice: as one Arrow IPC stream each, and in a DuckDB database. The folder exists
 * only once it is complete, which {@link DataSetWriter} sees to.
 */
public record DataSet(Path folder) {
    private static final String ARROW_ENDING = ".arrows";

    /** The data set of that name in the cache, which lies beside the jar or the compiled classes. */
    public static DataSet cached(String name) {
        try {
            Path code = Path.of(DataSet.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return new DataSet(code.resolveSibling("data").resolve(name));
        } catch (URISyntaxException e) {
            throw new IllegalStateException("cannot tell where the benchmark's code lies", e);
        }
    }

    public boolean exists() {
        return Files.isDirectory(folder);
    }

    public Path database() {
        return folder.resolve("tables.duckdb");
    }

    /** Has DuckDB write the file if it is not there yet. It appears only once it is complete. */
    public Path parquetFile(String table) {
        Path file = folder.resolve(table + ".parquet");
        if (!Files.exists(file)) {
            writeParquet(table, file);
        }
        return file;
    }

    /** A path as a string in DuckDB's SQL. */
    public static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    List<String> tableNames() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(ARROW_ENDING))
                    .map(name -> name.substring(0, name.length() - ARROW_ENDING.length()))
                    .sorted()
                    .toList();
        }
    }

    Path arrowFile(String table) {
        return folder.resolve(table + ARROW_ENDING);
    }

    /**
     * Unless this data set exists, runs the generator's {@code main} with the folder and the argument. It gets a JVM of
     * its own, since generators need more heap than the engine is measured with.
     */
    public void generateIfAbsent(Class<?> generator, String argument) throws IOException, InterruptedException {
        if (exists()) {
            return;
        }
        System.err.println("Generating " + folder);
        ChildJvm.run(List.of("-Xmx1g", "-XX:+UseSerialGC"), generator, folder.toString(), argument);
    }

    private void writeParquet(String table, Path file) {
        System.err.println("Writing " + file);
        Path partial = folder.resolve(table + "." + ProcessHandle.current().pid() + ".partial");
        Properties settings = new Properties();
        settings.setProperty("access_mode", "read_only");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database(), settings);
                Statement statement = connection.createStatement()) {
            statement.execute("COPY " + table + " TO " + literal(partial) + " (FORMAT parquet)");
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("cannot write " + file, e);
        }
    }
}
