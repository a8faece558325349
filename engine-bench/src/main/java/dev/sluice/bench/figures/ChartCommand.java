package dev.sluice.bench.figures;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import javax.xml.stream.XMLStreamException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code chart} command. */
@Command(name = "chart", description = "Prints an SVG bar chart of each query's time over DuckDB's.")
public final class ChartCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "JSON", description = "Runs with --vs duckdb. Each gets a panel.")
    List<Path> files = List.of();

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() throws XMLStreamException {
        CommandLine command = spec.commandLine();
        RatioChart.write(
                files.stream()
                        .map(file -> SavedRun.read(command, file).ratios())
                        .toList(),
                command.getOut());
        command.getOut().println();
        return 0;
    }
}
