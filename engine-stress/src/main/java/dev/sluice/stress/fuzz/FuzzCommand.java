package dev.sluice.stress.fuzz;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the fuzzer, and prints what it found and what it compared. */
@Command(
        name = "fuzz",
        description = "Runs random plans on random tables, and compares each answer with DuckDB's.",
        showDefaultValues = true)
public final class FuzzCommand implements Callable<Integer> {
    @Option(names = "--plans", description = "How many plans to run.")
    int plans = 2_000;

    @Option(names = "--seed", description = "What the tables and plans derive from.")
    long seed = 1;

    @Option(names = "--first", description = "The number of the first plan.")
    int first = 0;

    @Option(names = "--threads", description = "How many plans run at once.")
    int threads = 1;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        if (plans < 1 || threads < 1 || first < 0) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), "--plans and --threads must be positive, and --first not negative");
        }
        PrintWriter out = spec.commandLine().getOut();
        Tally tally = new Fuzzer(seed, out).run(first, (long) first + plans, threads);
        tally.print(out);
        return tally.findings() == 0 ? 0 : 1;
    }
}
