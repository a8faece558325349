package dev.sluice.bench.figures;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code growth} command. */
@Command(name = "growth", description = "Says how total time and peak memory grew from one run of a suite to another.")
public final class GrowthCommand implements Runnable {
    @Parameters(arity = "2", paramLabel = "JSON", description = "The smaller run, and the larger.")
    List<Path> files = List.of();

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public void run() {
        CommandLine command = spec.commandLine();
        SavedRun small = SavedRun.read(command, files.get(0));
        SavedRun large = SavedRun.read(command, files.get(1));
        if (!small.queries().equals(large.queries())) {
            throw new ParameterException(command, "the two runs have different queries");
        }
        print("Total time, ms", small.figure("totalEngineMs"), large.figure("totalEngineMs"));
        print("Peak memory, MiB", small.figure("peakBytes") / (1 << 20), large.figure("peakBytes") / (1 << 20));
    }

    private void print(String figure, double from, double to) {
        spec.commandLine().getOut().printf(Locale.ROOT, "%s: %.1f to %.1f, %.2f times%n", figure, from, to, to / from);
    }
}
