package dev.sluice.bench.data;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A folder that holds the same tables twice: as one Arrow IPC stream each, and in a DuckDB database. The folder exists
 * only once it is complete, which {@link DataSetWriter} sees to.
 */
public record DataSet(Path folder) {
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

    Path arrowFile(String table) {
        return folder.resolve(table + ".arrows");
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
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:+UseSerialGC",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "--enable-native-access=ALL-UNNAMED",
                        "-classpath",
                        System.getProperty("java.class.path"),
                        generator.getName(),
                        folder.toString(),
                        argument)
                .redirectErrorStream(true)
                .start();
        try {
            child.getInputStream().transferTo(System.err);
            if (child.waitFor() != 0) {
                throw new IOException("the generator of " + folder + " exited with " + child.exitValue());
            }
        } finally {
            child.destroy();
        }
    }
}
