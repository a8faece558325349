package dev.sluice.bench.runtime;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code runtime} command. A missed target is printed, and is no failure: it depends on the machine. */
@Command(
        name = "runtime",
        description = "Measures blocked tasks, wake-ups, cancels and fairness, on 2 threads.",
        sortOptions = false)
public final class RuntimeCommand implements Callable<Integer> {
    private static final int MIN_ROWS = 10_000;

    @Parameters(
            paramLabel = "NAME",
            description =
                    "blocked, wake, traced, cancel-scan, cancel-join, cancel-aggregation, cancel-sort or fairness;"
                            + " or the start of some, such as cancel. Default: all.")
    List<String> names = List.of();

    @Option(names = "--seconds", description = "The least time for each benchmark. Default: ${DEFAULT-VALUE}.")
    double seconds = 8;

    @Option(names = "--trials", description = "The fewest trials for each benchmark. Default: ${DEFAULT-VALUE}.")
    int trials = 100;

    @Option(names = "--rows", description = "The rows of a query that is cancelled. Default: ${DEFAULT-VALUE}.")
    int rows = 10_000_000;

    @Option(names = "--tasks", description = "How many are blocked at once. Default: ${DEFAULT-VALUE}.")
    int tasks = 10_000;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() {
        Map<String, Supplier<List<Figure>>> benchmarks = benchmarks(new Effort(trials, seconds));
        require(trials > 0 && tasks > 0, "--trials and --tasks must be positive");
        require(seconds >= 0 && Double.isFinite(seconds), "--seconds must be 0 or more");
        require(rows >= MIN_ROWS, "--rows must be at least " + MIN_ROWS);
        for (String name : names) {
            require(
                    benchmarks.keySet().stream().anyMatch(known -> known.startsWith(name)),
                    "no benchmark \"" + name + "\". Choose from " + benchmarks.keySet());
        }
        PrintWriter out = spec.commandLine().getOut();
        out.println("Java " + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " processors");
        benchmarks.forEach((name, benchmark) -> {
            if (names.isEmpty() || names.stream().anyMatch(name::startsWith)) {
                benchmark.get().forEach(out::println);
            }
        });
        return 0;
    }

    private Map<String, Supplier<List<Figure>>> benchmarks(Effort effort) {
        Map<String, Supplier<List<Figure>>> all = new LinkedHashMap<>();
        all.put("blocked", () -> BlockedTasks.measure(tasks));
        all.put("wake", () -> WakeUps.measure("wake", false, effort));
        all.put("traced", () -> WakeUps.measure("traced", true, effort));
        all.put("cancel-scan", () -> Cancels.measure("cancel-scan", Cancels::scan, rows, effort));
        all.put("cancel-join", () -> Cancels.measure("cancel-join", Cancels::join, rows, effort));
        all.put("cancel-aggregation", () -> Cancels.measure("cancel-aggregation", Cancels::aggregation, rows, effort));
        all.put("cancel-sort", () -> Cancels.measure("cancel-sort", Cancels::sort, rows, effort));
        all.put("fairness", () -> Fairness.measure(effort));
        return all;
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }
}
