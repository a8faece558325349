package dev.sluice.bench.harness;

import dev.sluice.bench.data.Source;
import dev.sluice.sql.internal.shell.ByteSize;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that every suite takes. Picocli sets them once, before they are read. */
public final class HarnessOptions {
    private static final int MAX_THREADS = 1024;

    enum Peer {
        DUCKDB
    }

    @Option(
            names = "--threads",
            split = ",",
            paramLabel = "N",
            description =
                    "Threads for each engine. Two counts, such as 1,2, also give the speed-up. Default: one for each core.")
    List<Integer> threads = List.of(Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--serial",
            description = "Run Sluice through Task.next(). Both engines get one thread, whatever --threads says.")
    boolean serial;

    @Option(
            names = "--vs",
            paramLabel = "duckdb",
            description = "Time DuckDB too. Results are checked against it either way.")
    @Nullable
    Peer peer;

    @Option(
            names = "--source",
            paramLabel = "memory|parquet",
            description =
                    "Where both engines read their tables: their own storage, or the same Parquet files. Default: memory.")
    Source source = Source.MEMORY;

    @Option(
            names = "--warmups",
            paramLabel = "N",
            description = "Unmeasured runs of each query, counting the first. Default: ${DEFAULT-VALUE}.")
    int warmups;

    @Option(names = "--runs", paramLabel = "N", description = "Measured runs of each query. Default: ${DEFAULT-VALUE}.")
    int runs;

    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            converter = ByteSize.class,
            description =
                    "Limits Sluice's working memory, which leaves out its tables; for example 64MB. DuckDB has no limit.")
    @Nullable
    Long memoryLimit;

    @Option(
            names = "--deadline",
            paramLabel = "SECONDS",
            description = "A query fails if a run takes longer. Default: ${DEFAULT-VALUE}.")
    int deadlineSeconds = 120;

    @Option(names = "--stats", description = "Print each plan with the stats of its last run.")
    boolean stats;

    @Option(names = "--json", paramLabel = "FILE", description = "Also write the figures to this file.")
    @Nullable
    Path json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Takes a suite's defaults. */
    public HarnessOptions(int warmups, int runs) {
        this.warmups = warmups;
        this.runs = runs;
    }

    /** Refuses bad options now, and not after minutes of work. */
    public void validate(CommandLine command) {
        if (threads.isEmpty()
                || threads.size() > 2
                || threads.stream().anyMatch(count -> count < 1 || count > MAX_THREADS)) {
            throw new ParameterException(
                    command, "--threads must be one or two counts from 1 to " + MAX_THREADS + ", not " + threads);
        }
        validateRounds(command, warmups, runs);
        if (deadlineSeconds < 1) {
            throw new ParameterException(command, "--deadline must be at least 1, not " + deadlineSeconds);
        }
        validateJson(command, json);
    }

    public static void validateRounds(CommandLine command, int warmups, int runs) {
        if (warmups < 0) {
            throw new ParameterException(command, "--warmups must be at least 0, not " + warmups);
        }
        if (runs < 1) {
            throw new ParameterException(command, "--runs must be at least 1, not " + runs);
        }
    }

    public static void validateJson(CommandLine command, @Nullable Path json) {
        if (json != null && !canWrite(json.toAbsolutePath())) {
            throw new ParameterException(
                    command, "--json must name a writable file in an existing folder, not " + json);
        }
    }

    public Source source() {
        return source;
    }

    List<Integer> threadCounts() {
        return serial ? List.of(1) : threads;
    }

    private static boolean canWrite(Path file) {
        if (Files.exists(file)) {
            return !Files.isDirectory(file) && Files.isWritable(file);
        }
        Path folder = file.getParent();
        return folder != null && Files.isDirectory(folder) && Files.isWritable(folder);
    }
}
