package dev.sluice.bench.harness;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Locale;

/** How a query fared, and unless it was right, why. */
public record Verdict(Outcome outcome, String reason) {
    public static final Verdict CORRECT = new Verdict(Outcome.CORRECT, "");

    public enum Outcome {
        CORRECT,
        /** Sluice named a construct that it cannot run. */
        REFUSED,
        /** There is no answer, or none to check it against, or the run broke a rule of the benchmark. */
        FAILED,
        WRONG;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Verdict of(RuntimeException error) {
        if (error instanceof SluiceException coded) {
            return new Verdict(
                    coded.code() == ErrorCode.UNSUPPORTED_SQL ? Outcome.REFUSED : Outcome.FAILED,
                    String.valueOf(coded.getMessage()));
        }
        return new Verdict(Outcome.FAILED, error.toString());
    }

    public boolean correct() {
        return outcome == Outcome.CORRECT;
    }

    /** One line. */
    String describe() {
        return correct()
                ? outcome.label()
                : outcome + ": " + reason.lines().findFirst().orElse("");
    }
}
