package dev.sluice.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.openjdk.jcstress.infra.runners.TestList;

class MainTest {
    private final StringWriter output = new StringWriter();

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES) // It starts a JVM for each race, which is slow on a busy machine.
    void everyRaceRunsAndSeesNoForbiddenOutcome() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "a race needs two processors");

        int status = run("jcstress", "--millis=250", "--min-samples=8");

        assertThat(status).as(output.toString()).isZero();
        int races = TestList.tests().size();
        assertThat(output.toString()).contains("WakeAgainstTerminate", races + " of " + races + " races passed");
    }

    @Test
    void aRaceThatDidNotRunIsAFinding() {
        int status = run("jcstress", "--races=DoubleWake", "--cpus=1");

        assertThat(status).isOne();
        assertThat(output.toString()).contains("FAILED DoubleWake", "did not run", "0 of 1 races passed");
    }

    @Test
    void aSelectionOfNoRacesIsRefused() {
        assertThat(run("jcstress", "--races=Nothing")).isEqualTo(2);
        assertThat(output.toString()).contains("No race matches Nothing");
    }

    @Test
    void aShortSoakFindsNothing() {
        int status = run("soak", "--seconds=10", "--seed=1");

        assertThat(status).as(output.toString()).isZero();
        assertThat(output.toString()).contains("FINISHED", "0 findings");
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }
}
