package dev.sluice.bench.jmh;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Hands its arguments to JMH. */
@Command(name = "jmh", description = "Runs the microbenchmarks. Takes JMH's options: -l lists them, -h helps.")
public final class JmhCommand implements Callable<Integer> {
    @Parameters
    String[] arguments = {};

    @Override
    public Integer call() throws IOException {
        org.openjdk.jmh.Main.main(arguments);
        return 0;
    }
}
