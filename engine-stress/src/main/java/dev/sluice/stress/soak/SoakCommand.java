package dev.sluice.stress.soak;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the soak, and prints how its tasks ended and what it found. */
@Command(
        name = "soak",
        description = "Runs random plans at once under random faults, and checks each answer.",
        showDefaultValues = true)
public final class SoakCommand implements Callable<Integer> {
    @Option(names = "--seconds", description = "How long to start trials.")
    int seconds = 30;

    @Option(names = "--seed", description = "What the trials' seeds derive from.")
    long seed = 1;

    @Option(names = "--trial", description = "Run only the trial with this seed, over and over.")
    @Nullable
    Long trial;

    @Option(names = "--threads", description = "The size of the engine's pool.")
    int threads = 4;

    @Option(names = "--clients", description = "How many trials run at once.")
    int clients = 16;

    @Option(names = "--patience", description = "The seconds after which a trial counts as stuck.")
    int patience = 60;

    @Option(names = "--memory-mb", description = "The engine's limit. By default the seed draws it, from 4 to 1,024.")
    @Nullable
    Integer megabytes;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        if (seconds < 0 || threads < 1 || clients < 1 || patience < 1 || (megabytes != null && megabytes < 1)) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(),
                    "--threads, --clients, --memory-mb and --patience must be positive, and --seconds not negative");
        }
        PrintWriter out = spec.commandLine().getOut();
        Long only = trial;
        Random seeds = new Random(seed);
        long limit = megabytes != null ? megabytes : 4 << new Dice(seed).below(9);
        out.printf("Running with --memory-mb=%d%n", limit);
        Soak soak = new Soak(threads, clients, limit << 20, Duration.ofSeconds(patience));
        soak.run(only == null ? seeds::nextLong : only::longValue, Duration.ofSeconds(seconds));

        soak.findings().forEach(out::println);
        soak.outcomes().forEach((outcome, count) -> out.printf("%,12d  %s%n", count, outcome));
        long tasks =
                soak.outcomes().values().stream().mapToLong(Long::longValue).sum();
        out.printf(
                "%,12d  tasks, %d findings, seed %d%n", tasks, soak.findings().size(), seed);
        return soak.findings().isEmpty() ? 0 : 1;
    }
}
