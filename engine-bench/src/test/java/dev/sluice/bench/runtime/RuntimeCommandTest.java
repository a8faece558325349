package dev.sluice.bench.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class RuntimeCommandTest {
    private final StringWriter output = new StringWriter();

    @Test
    void everyBenchmarkPassesItsOwnChecksAndPrintsItsFigures() {
        assertThat(run("--seconds=0", "--trials=2", "--rows=200000", "--tasks=50"))
                .isZero();

        assertThat(output.toString().lines().skip(1).map(line -> line.split(":", 2)[0]))
                .containsExactly(
                        "blocked",
                        "blocked",
                        "wake",
                        "traced",
                        "cancel-scan",
                        "cancel-join",
                        "cancel-aggregation",
                        "cancel-sort",
                        "fairness");
    }

    @Test
    void anUnknownNameIsRefusedWithTheChoices() {
        assertThat(run("sleep")).isEqualTo(2);
        assertThat(output.toString()).contains("no benchmark \"sleep\". Choose from [blocked, wake");
    }

    @Test
    void aPercentileIsTheTimeOfOneTrial() {
        Samples samples = new Samples();
        LongStream.rangeClosed(1, 150).forEach(trial -> samples.add((151 - trial) * 1_000_000));

        assertThat(samples.millisAt(0)).isEqualTo(1);
        assertThat(samples.millisAt(50)).isEqualTo(75);
        assertThat(samples.millisAt(99)).isEqualTo(149);
        assertThat(samples.millisAt(100)).isEqualTo(150);
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return new CommandLine(new RuntimeCommand())
                .setOut(writer)
                .setErr(writer)
                .execute(arguments);
    }
}
