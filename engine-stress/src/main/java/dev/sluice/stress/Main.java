package dev.sluice.stress;

import dev.sluice.stress.fuzz.FuzzCommand;
import dev.sluice.stress.race.JcstressCommand;
import dev.sluice.stress.soak.SoakCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point of engine-stress.jar. Exits with 1 on a finding, and with 2 on a bad option. */
@Command(
        name = "engine-stress",
        description = "Looks for hangs, leaks and wrong answers in Sluice.",
        subcommands = {JcstressCommand.class, SoakCommand.class, FuzzCommand.class})
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        // Both are read when the engine's classes are loaded, which is later.
        Main.class.getClassLoader().setPackageAssertionStatus("dev.sluice", true);
        System.setProperty("sluice.checkMemory", "true");
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main());
    }
}
