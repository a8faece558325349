package dev.sluice.stress.race;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.TestResult;

class VerdictTest {
    @Test
    void enoughAcceptableSamplesPass() {
        assertThat(Verdict.findings(result(Status.NORMAL, "FINISHED", 100), 100))
                .isEmpty();
    }

    @Test
    void tooFewSamplesAreAFinding() {
        assertThat(Verdict.findings(result(Status.NORMAL, "FINISHED", 99), 100))
                .containsExactly("took 99 samples, and needs 100");
    }

    @Test
    void anOutcomeThatTheRaceDoesNotListIsAFinding() {
        assertThat(Verdict.findings(result(Status.NORMAL, "FINISHED; 64 bytes are held", 100), 100))
                .containsExactly("forbidden outcome: FINISHED; 64 bytes are held");
    }

    @Test
    void aRaceThatWasSkippedIsAFinding() {
        assertThat(Verdict.findings(result(Status.API_MISMATCH, "FINISHED", 100), 100))
                .containsExactly("ended with API_MISMATCH");
    }

    private static TestResult result(Status status, String outcome, long samples) {
        TestResult result = new TestResult(status) {
            @Override
            public String getName() {
                return DoubleWake.class.getName();
            }
        };
        result.addState(outcome, samples);
        return result;
    }
}
