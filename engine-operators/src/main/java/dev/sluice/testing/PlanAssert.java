package dev.sluice.testing;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.internal.testing.Rule;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.TaskOptions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Asserts what a plan gives in every mode: serial and parallel, with few drivers and many, in small batches and large,
 * with reservations refused and spills forced. Every run must also keep the operator protocol and leave no memory held.
 * A failure is an {@link AssertionError} that names the mode. Later releases may add modes.
 *
 * <pre>{@code
 * assertPlan(scan(sales).aggregate(List.of("region"), count().as("n"))).returns(row("east", 2), row("west", 2));
 * }</pre>
 *
 * <p>Immutable and thread-safe. An assertion runs the plan many times, on engines that it makes and closes, and waits for
 * them. The plan's tables stay the caller's.
 */
public final class PlanAssert {
    private final EveryMode modes;

    private PlanAssert(EveryMode modes) {
        this.modes = modes;
    }

    /** Runs nothing yet. */
    public static PlanAssert assertPlan(PlanBuilder plan) {
        return assertPlan(plan.build());
    }

    /** Runs nothing yet. */
    public static PlanAssert assertPlan(PlanNode plan) {
        return new PlanAssert(EveryMode.of(plan));
    }

    /** A row that may hold nulls. A row of one null is {@code row((Object) null)}. */
    public static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    /** A copy that adds parameters, attributes, a memory limit or the like to every run. */
    public PlanAssert withOptions(UnaryOperator<TaskOptions.Builder> change) {
        return new PlanAssert(modes.withOptions(change));
    }

    /** A copy that leaves out the tiny batches, for inputs that would take too long in them. */
    public PlanAssert onLargeInput() {
        return new PlanAssert(modes.onLargeInput());
    }

    /** These rows, in any order. Numbers compare by value: a DOUBLE to a relative 1e-9, and a REAL to 1e-5. */
    public void returns(List<?>... rows) {
        returnsRows(List.of(rows));
    }

    /** As {@link #returns}, for a list of rows. */
    public void returnsRows(List<? extends List<?>> rows) {
        satisfies(actual -> RowComparison.assertSame(rows, actual, false));
    }

    /** As {@link #returns}, and in this order. */
    public void returnsInOrder(List<?>... rows) {
        returnsRowsInOrder(List.of(rows));
    }

    /** As {@link #returnsInOrder}, for a list of rows. */
    public void returnsRowsInOrder(List<? extends List<?>> rows) {
        satisfies(actual -> RowComparison.assertSame(rows, actual, true));
    }

    /** Gives the rows of each run to a check, on the caller's thread. It is for plans with more than one right answer. */
    public void satisfies(Consumer<List<List<@Nullable Object>>> check) {
        eachOutcome(run -> check.accept(run.rowsOrThrow()));
    }

    /** An error with this code, whose message has each of these parts. */
    public void fails(ErrorCode code, String... messageParts) {
        eachOutcome(run -> {
            SluiceException failure = run.failure();
            if (failure == null) {
                throw new AssertionError(
                        "expected " + code + " but got " + run.rows().size() + " rows");
            }
            String message = String.valueOf(failure.getMessage());
            if (failure.code() != code || !Arrays.stream(messageParts).allMatch(message::contains)) {
                throw new AssertionError(
                        "expected " + code + " with " + List.of(messageParts) + " but got " + message, failure);
            }
        });
    }

    private void eachOutcome(Consumer<CheckedRun> check) {
        try {
            modes.eachOutcome(check);
        } catch (AssertionError e) {
            throw Rule.behind(e).map(rule -> rule.brokenBy("The plan", e)).orElse(e);
        }
    }
}
