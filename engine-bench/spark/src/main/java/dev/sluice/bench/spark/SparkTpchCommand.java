package dev.sluice.bench.spark;

import dev.sluice.bench.data.DataSet;
import dev.sluice.bench.harness.HarnessOptions;
import dev.sluice.bench.harness.Measurement;
import dev.sluice.bench.harness.Report;
import dev.sluice.bench.tpch.TpchCommand;
import dev.sluice.bench.tpch.TpchGenerator;
import dev.sluice.bench.tpch.TpchQueries;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The entry point. Exits with 1 if a query is wrong, fails or does not run in Sluice, and with 2 on a bad option. */
@Command(
        name = "java @tpch.args",
        description =
                "Times queries derived from TPC-H under Spark, with Sluice and without, and compares the results.",
        sortOptions = false)
public final class SparkTpchCommand implements Callable<Integer> {
    /** Both sides run in one session, and so have the same settings. */
    private static final Map<String, String> SETTINGS = Map.of(
            "spark.master", "local[2]",
            "spark.driver.host", "127.0.0.1",
            "spark.driver.bindAddress", "127.0.0.1",
            "spark.ui.enabled", "false",
            "spark.sql.extensions", "dev.sluice.spark.SluiceExtensions",
            "spark.memory.offHeap.enabled", "true",
            "spark.memory.offHeap.size", "2g",
            // The default of 200 has every task write 200 files.
            "spark.sql.shuffle.partitions", "4",
            // The suite overflows the default of 100, so that Spark's generated code would never be warm.
            "spark.sql.codegen.cache.maxEntries", "10000");

    @Option(names = "--scale", paramLabel = "FACTOR", description = "1 is about 1 GB. Default: ${DEFAULT-VALUE}.")
    BigDecimal scale = BigDecimal.ONE;

    @Option(names = "--queries", split = ",", paramLabel = "N", description = "Default: all 22.")
    List<Integer> numbers = TpchQueries.numbers();

    @Option(
            names = "--warmups",
            paramLabel = "N",
            description = "Unmeasured runs of each query, counting the first. Default: ${DEFAULT-VALUE}.")
    int warmups = 2;

    @Option(names = "--runs", paramLabel = "N", description = "Measured runs of each query. Default: ${DEFAULT-VALUE}.")
    int runs = 3;

    @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A setting of Spark's, for both sides.")
    Map<String, String> overrides = new LinkedHashMap<>();

    @Option(names = "--plans", description = "Print each query's final plan with Sluice.")
    boolean plans;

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

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new SparkTpchCommand()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        CommandLine command = spec.commandLine();
        TpchCommand.validateScale(command, scale);
        TpchCommand.validateQueries(command, numbers);
        HarnessOptions.validateRounds(command, warmups, runs);
        HarnessOptions.validateJson(command, json);

        Map<String, Object> settings = new TreeMap<>(SETTINGS);
        settings.putAll(overrides);
        Report report = measure(TpchGenerator.dataSet(scale), settings);
        print(report, settings, command.getOut());
        if (json != null) {
            Files.writeString(
                    json, report.toJson().putPOJO("settings", settings).toPrettyString());
        }
        return report.passed() ? 0 : 1;
    }

    /** Spark has no literal of the form {@code decimal '0.06'}, and reads the bare number as a decimal. */
    static String sql(int number) {
        return TpchQueries.sql(number).replaceAll("decimal '([\\d.]+)'", "$1");
    }

    /** Each round goes through the whole suite, so that shared code has seen every query before any is timed. */
    private Report measure(DataSet data, Map<String, Object> settings) throws IOException {
        try (SparkSession spark = SparkSession.builder().config(settings).getOrCreate()) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                String name = table.getTableName();
                spark.read().parquet(data.parquetFile(name).toString()).createOrReplaceTempView(name);
            }
            List<SparkContest> contests = numbers.stream()
                    .distinct()
                    .map(number -> new SparkContest(spark, number, sql(number)))
                    .toList();
            for (int round = -warmups; round < runs; round++) {
                System.err.println(round < 0 ? "Warm-up " + (warmups + round + 1) : "Run " + (round + 1));
                for (SparkContest contest : contests) {
                    contest.runRound(round >= 0);
                }
            }
            return new Report(
                    spark.sparkContext().defaultParallelism(),
                    contests.stream().map(SparkContest::measurement).toList());
        }
    }

    private void print(Report report, Map<String, Object> settings, PrintWriter out) {
        if (plans) {
            report.printPlans(out);
        }
        out.println("Scale " + scale.toPlainString()
                + ". These figures are derived from TPC-H and are not comparable to its published results.");
        out.printf("Medians of %d runs after %d warm-ups, with these settings on both sides:%n", runs, warmups);
        settings.forEach((key, value) -> out.println("  " + key + "=" + value));
        report.printTable(out, "Spark");
        Double ratio = report.geometricMean(Measurement::ratio);
        if (ratio != null) {
            out.printf(Locale.ROOT, "%nPlain Spark takes %.2f times as long, in the geometric mean.%n", 1 / ratio);
        }
        out.flush();
    }
}
