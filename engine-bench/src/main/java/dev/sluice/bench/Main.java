package dev.sluice.bench;

import dev.sluice.bench.csv.CsvCommand;
import dev.sluice.bench.figures.ChartCommand;
import dev.sluice.bench.figures.GrowthCommand;
import dev.sluice.bench.jmh.JmhCommand;
import dev.sluice.bench.memory.MemoryCommand;
import dev.sluice.bench.operators.OperatorsCommand;
import dev.sluice.bench.runtime.RuntimeCommand;
import dev.sluice.bench.service.ServiceLatencyCommand;
import dev.sluice.bench.service.ServiceSoakCommand;
import dev.sluice.bench.storage.StorageCommand;
import dev.sluice.bench.tpcds.TpcdsCommand;
import dev.sluice.bench.tpch.TpchCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of engine-bench.jar. Exits with 1 on a wrong result or a failure, and with 2 on a bad option. */
@Command(
        name = "engine-bench",
        description = "Measures Sluice.",
        subcommands = {
            TpchCommand.class,
            TpcdsCommand.class,
            OperatorsCommand.class,
            CsvCommand.class,
            RuntimeCommand.class,
            MemoryCommand.class,
            StorageCommand.class,
            ServiceSoakCommand.class,
            ServiceLatencyCommand.class,
            ChartCommand.class,
            GrowthCommand.class,
            JmhCommand.class
        })
public final class Main {
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        CommandLine commandLine = new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true);
        for (CommandLine command : commandLine.getSubcommands().values()) {
            command.setUnmatchedOptionsArePositionalParams(command.getCommand() instanceof JmhCommand);
        }
        return commandLine;
    }
}
