package dev.sluice.internal.testing;

import dev.sluice.error.ErrorCode;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a sweep does to a task at one step. */
public enum Fault {
    SPILL("a spill forced at chance", null),
    REFUSAL("a refusal of reservation", null),
    ALLOCATION("a failure of allocation", ErrorCode.MEMORY_LIMIT),
    CANCEL("a cancel at operator call", ErrorCode.CANCELED);

    private final String description;
    private final @Nullable ErrorCode outcome;

    Fault(String description, @Nullable ErrorCode outcome) {
        this.description = description;
        this.outcome = outcome;
    }

    /** The error of a task that meets it; null if the task gives its rows all the same. */
    public @Nullable ErrorCode outcome() {
        return outcome;
    }

    /** Makes a run with a trap at each step, until one ends before its step; returns how many traps were sprung. */
    public int atEachStep(Consumer<Trap> run) {
        return atSteps(step -> step + 1, run);
    }

    int atSteps(IntUnaryOperator next, Consumer<Trap> run) {
        for (int step = 1, sprung = 0; ; step = next.applyAsInt(step), sprung++) {
            Trap trap = new Trap(this, step);
            try {
                run.accept(trap);
            } catch (AssertionError e) {
                throw new AssertionError("with " + description + " " + step + ": " + e.getMessage(), e);
            }
            if (trap.victim() == null) {
                return sprung;
            }
        }
    }
}
