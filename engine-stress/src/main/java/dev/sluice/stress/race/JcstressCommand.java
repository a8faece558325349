package dev.sluice.stress.race;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.runners.TestList;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the races, and prints each one's outcomes and findings. */
@Command(name = "jcstress", description = "Races two threads on the engine's real classes.", showDefaultValues = true)
public final class JcstressCommand implements Callable<Integer> {
    /** In a shorter run, the optimizing compiler would take the actors' processors and finish too late to matter. */
    private static final int MIN_MILLIS_TO_OPTIMIZE = 2_000;

    @Option(names = "--races", description = "A regular expression that selects races by name.")
    Pattern races = Pattern.compile(".*");

    @Option(names = "--millis", description = "How long each race is sampled.")
    int millis = 5_000;

    @Option(names = "--min-samples", description = "A race with fewer samples is a finding.")
    long minSamples = 5_000;

    @Option(names = "--cpus", description = "How many processors to use. A race needs two.")
    int cpus = Runtime.getRuntime().availableProcessors();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException, ClassNotFoundException {
        PrintWriter out = spec.commandLine().getOut();
        List<String> selected =
                TestList.tests().stream().filter(races.asPredicate()).sorted().toList();
        if (selected.isEmpty()) {
            throw new CommandLine.ParameterException(spec.commandLine(), "No race matches " + races);
        }
        out.printf("Running %d races for %d ms each%n", selected.size(), millis);
        StringBuilder log = new StringBuilder();
        Map<String, TestResult> results = JcstressRun.execute(options(), log).stream()
                .collect(Collectors.toMap(TestResult::getName, result -> result));
        if (results.size() < selected.size()) {
            out.println(log);
        }
        int failed = 0;
        for (String race : selected) {
            failed += report(out, race.substring(race.lastIndexOf('.') + 1), results.get(race)) ? 0 : 1;
        }
        out.printf("%d of %d races passed%n", selected.size() - failed, selected.size());
        return failed == 0 ? 0 : 1;
    }

    /** One fork for each race, in one JVM mode: its time goes into samples, and not into a matrix of compilers. */
    private List<String> options() {
        String compiler = millis < MIN_MILLIS_TO_OPTIMIZE ? " -XX:TieredStopAtLevel=1" : "";
        return List.of(
                "-m", "quick",
                "-sc", "false",
                "-af", "NONE",
                "-spinStyle", "THREAD_YIELD",
                "-pth", "false",
                "-strideSize", "8",
                "-strideCount", "1",
                "-iters", "1",
                "-time", Integer.toString(millis),
                "-c", Integer.toString(cpus),
                "-t", races.pattern(),
                "-jvmArgs", "-ea:dev.sluice... -XX:+UseSerialGC" + compiler);
    }

    private boolean report(PrintWriter out, String race, @Nullable TestResult result) {
        List<String> findings = Verdict.findings(result, minSamples);
        out.printf("%-6s %s%n", findings.isEmpty() ? "ok" : "FAILED", race);
        if (result != null) {
            new TreeSet<>(result.getStateKeys())
                    .forEach(outcome -> out.printf("%,16d  %s%n", result.getCount(outcome), outcome));
        }
        findings.forEach(finding -> out.println("       " + finding));
        if (!findings.isEmpty()) {
            out.println("       Repeat with: java -jar engine-stress.jar jcstress --races " + race);
        }
        return findings.isEmpty();
    }
}
