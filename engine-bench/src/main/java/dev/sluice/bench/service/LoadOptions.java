package dev.sluice.bench.service;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What both commands take. */
final class LoadOptions {
    /** The service takes a file of 256 MiB. */
    static final int MAX_ROWS = 4_000_000;

    @Option(names = "--jvm", paramLabel = "FLAG", description = "A flag for the service's JVM, after -Xmx256m.")
    List<String> jvmFlags = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    ServiceProcess startService(String... moreFlags) throws IOException {
        // A backlog opens many connections, and past 200 idle ones the server would close those that a client means to
        // use again.
        List<String> flags = new ArrayList<>(List.of("-Xmx256m", "-Dsun.net.httpserver.maxIdleConnections=100000"));
        flags.addAll(List.of(moreFlags));
        flags.addAll(jvmFlags);
        return new ServiceProcess(flags);
    }

    static void checkRange(CommandSpec command, String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new ParameterException(
                    command.commandLine(), option + " must be from " + least + " to " + most + ", not " + value);
        }
    }
}
