package dev.sluice.bench.memory;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.harness.HarnessOptions;
import dev.sluice.bench.tpch.TpchCommand;
import dev.sluice.sql.internal.shell.ByteSize;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code memory} command. A wrong answer or a failed query exits with 1; a missed target is only printed. */
@Command(
        name = "memory",
        description = "Measures whether memory limits hold, for one query and between many.",
        showDefaultValues = true,
        sortOptions = false)
public final class MemoryCommand implements Callable<Integer> {
    private static final int THREADS = 2;
    private static final int MAX_QUERIES = 1024;

    enum Benchmark {
        SORT,
        AGGREGATION,
        JOIN,
        CROWD,
        FLOOD
    }

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "The benchmarks to run.")
    Set<Benchmark> only = EnumSet.allOf(Benchmark.class);

    @Option(
            names = "--limit",
            paramLabel = "SIZE",
            defaultValue = "100MB",
            converter = ByteSize.class,
            description = "The engine's limit for sort, aggregation and join.")
    long limit;

    @Option(names = "--times", paramLabel = "N", description = "How many times that limit their state is.")
    int times = 20;

    @Option(
            names = "--shared-limit",
            paramLabel = "SIZE",
            defaultValue = "256MB",
            converter = ByteSize.class,
            description = "The engine's limit for crowd and flood.")
    long sharedLimit;

    @Option(names = "--scale", paramLabel = "FACTOR", description = "The crowd's TPC-H scale.")
    BigDecimal scale = BigDecimal.ONE;

    @Option(names = "--queries", paramLabel = "N", description = "How many of the crowd run at once.")
    int queries = 32;

    @Option(names = "--rounds", paramLabel = "N", description = "How often they do.")
    int rounds = 3;

    @Option(names = "--seconds", description = "How long each flood lasts.")
    double seconds = 15;

    @Option(names = "--json", paramLabel = "FILE", description = "Also write the figures to this file.")
    @Nullable
    Path json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        validate(spec.commandLine());
        PrintWriter out = spec.commandLine().getOut();
        out.println("Java " + Runtime.version() + ", threads: " + THREADS);
        List<Finding> findings = new ArrayList<>();
        for (Benchmark benchmark : only) {
            for (Finding finding : measure(benchmark)) {
                finding.print(out);
                findings.add(finding);
            }
        }
        if (json != null) {
            new ObjectMapper()
                    .writerWithDefaultPrettyPrinter()
                    .writeValue(json.toFile(), Map.of("benchmarks", findings));
        }
        return findings.stream().allMatch(finding -> finding.problems().isEmpty()) ? 0 : 1;
    }

    private List<Finding> measure(Benchmark benchmark) throws IOException, InterruptedException {
        return switch (benchmark) {
            case SORT -> List.of(Oversized.measure(HungryQuery.SORT, limit, times, THREADS));
            case AGGREGATION -> List.of(Oversized.measure(HungryQuery.AGGREGATION, limit, times, THREADS));
            case JOIN -> List.of(Oversized.measure(HungryQuery.JOIN, limit, times, THREADS));
            case CROWD -> List.of(Crowd.measure(scale, sharedLimit, queries, rounds, THREADS));
            case FLOOD ->
                List.of(
                        Flood.measure(sharedLimit, 1, seconds, THREADS),
                        Flood.measure(sharedLimit, 3, seconds, THREADS));
        };
    }

    private void validate(CommandLine command) {
        if (times < 1 || rounds < 1 || !(seconds > 0 && Double.isFinite(seconds))) {
            throw new ParameterException(command, "--times, --rounds and --seconds must be positive");
        }
        if (queries < 1 || queries > MAX_QUERIES) {
            throw new ParameterException(command, "--queries must be from 1 to " + MAX_QUERIES + ", not " + queries);
        }
        TpchCommand.validateScale(command, scale);
        HarnessOptions.validateJson(command, json);
    }
}
