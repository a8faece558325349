package dev.sluice.internal.testing;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.tuning.Forced;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.TaskOptions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Asserts what a plan gives in every mode: serial and parallel; with 1, 2 and 7 drivers; on one thread and on several;
 * in batches of 1, 3 and the default size. Each run is a {@link CheckedRun}, some have reservations refused, and
 * some have spills forced. Where only rows or an error are checked, some have every fast path forced on, or off.
 *
 * <pre>{@code
 * assertPlan(scan(sales).aggregate(List.of("region"), count().as("n"))).returns(row("east", 2), row("west", 2));
 * }</pre>
 */
public final class PlanAssert {
    private static final int DEFAULT_BATCH = 0;
    private static final int THREADS = 3;
    private static final List<Mode> MODES = List.of(
            new Mode(0, 1, Spills.NONE),
            new Mode(0, 2, Spills.AT_EVERY_CHANCE),
            new Mode(0, 7, Spills.NONE, Forced.all(false)),
            new Mode(THREADS, 1, Spills.AT_RANDOM),
            new Mode(THREADS, 2, Spills.NONE, Forced.all(true)),
            new Mode(THREADS, 7, Spills.AT_RANDOM),
            new Mode(1, 7, Spills.NONE));

    private final PlanNode plan;
    private final UnaryOperator<TaskOptions.Builder> options;
    private final List<Integer> batchSizes;
    private final boolean forcesSpills;

    private enum Spills {
        NONE,
        AT_RANDOM,
        AT_EVERY_CHANCE
    }

    /** Without threads, the task runs serially. */
    private record Mode(
            int threads,
            int drivers,
            Spills spills,
            @Nullable Forced fastPaths) {
        Mode(int threads, int drivers, Spills spills) {
            this(threads, drivers, spills, null);
        }

        @Override
        public String toString() {
            return (threads == 0 ? "serial" : "on " + threads + " threads") + " with " + drivers
                    + " drivers, forced spills " + spills + (fastPaths == null ? "" : ", " + fastPaths);
        }
    }

    private PlanAssert(
            PlanNode plan, UnaryOperator<TaskOptions.Builder> options, List<Integer> batchSizes, boolean forcesSpills) {
        this.forcesSpills = forcesSpills;
        this.plan = plan;
        this.options = options;
        this.batchSizes = batchSizes;
    }

    public static PlanAssert assertPlan(PlanBuilder plan) {
        return assertPlan(plan.build());
    }

    public static PlanAssert assertPlan(PlanNode plan) {
        return new PlanAssert(plan, UnaryOperator.identity(), List.of(DEFAULT_BATCH, 3, 1), true);
    }

    /** A row that may hold nulls. A row of one null is {@code row((Object) null)}. */
    public static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    /** Adds parameters, a memory limit or the like to every run. */
    public PlanAssert withOptions(UnaryOperator<TaskOptions.Builder> change) {
        return new PlanAssert(plan, builder -> change.apply(options.apply(builder)), batchSizes, forcesSpills);
    }

    /** Leaves out the tiny batches, for inputs that would take too long in them. */
    public PlanAssert onLargeInput() {
        return new PlanAssert(plan, options, List.of(DEFAULT_BATCH), forcesSpills);
    }

    /** For a test of what only the path in memory does, as its stats show. */
    public PlanAssert withoutForcedSpills() {
        return new PlanAssert(plan, options, batchSizes, false);
    }

    /** These rows, in any order. Numbers compare by value. */
    public void returns(List<?>... rows) {
        returnsRows(List.of(rows));
    }

    public void returnsRows(List<? extends List<?>> rows) {
        satisfies(actual -> RowComparison.assertSame(rows, actual, false));
    }

    public void returnsInOrder(List<?>... rows) {
        returnsRowsInOrder(List.of(rows));
    }

    public void returnsRowsInOrder(List<? extends List<?>> rows) {
        satisfies(actual -> RowComparison.assertSame(rows, actual, true));
    }

    /** Checks the rows of each run, where more than one answer is right. */
    public void satisfies(Consumer<List<List<@Nullable Object>>> check) {
        eachRun(MODES, run -> check.accept(run.rowsOrThrow()));
    }

    /** An error with this code, whose message has each of these parts. */
    public void fails(ErrorCode code, String... messageParts) {
        eachRun(MODES, run -> {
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

    /** Checks the whole outcome of each run, its stats too. */
    public void eachRun(Consumer<CheckedRun> check) {
        eachRun(
                MODES.stream()
                        .map(mode -> new Mode(mode.threads, mode.drivers, mode.spills))
                        .toList(),
                check);
    }

    private void eachRun(List<Mode> modes, Consumer<CheckedRun> check) {
        for (Mode mode : modes) {
            try (Engine engine =
                    Engine.builder().threads(Math.max(1, mode.threads)).build()) {
                for (int batchRows : batchSizes) {
                    try {
                        check.accept(run(engine, mode, batchRows));
                    } catch (AssertionError e) {
                        String batches = batchRows == DEFAULT_BATCH ? "" : " in batches of " + batchRows;
                        throw new AssertionError(mode + batches + ": " + e.getMessage(), e);
                    }
                }
            }
        }
    }

    private CheckedRun run(Engine engine, Mode mode, int batchRows) {
        TaskOptions.Builder builder = TaskOptions.builder();
        if (batchRows != DEFAULT_BATCH) {
            builder.batchRows(batchRows);
        }
        if (mode.fastPaths != null) {
            builder.attribute(Forced.class, mode.fastPaths);
        }
        return CheckedRun.of(
                engine,
                plan,
                options.apply(builder),
                new ProtocolChecker(mode.drivers, mode.drivers == 2 || batchRows == 3, spills(mode, batchRows)),
                task -> mode.threads == 0
                        ? task.toRows()
                        : task.start(mode.drivers).toRows());
    }

    private ForcedSpills spills(Mode mode, int batchRows) {
        return switch (forcesSpills ? mode.spills : Spills.NONE) {
            case NONE -> ForcedSpills.NEVER;
            case AT_RANDOM -> ForcedSpills.atRandom(mode.drivers + 10L * batchRows);
            case AT_EVERY_CHANCE -> ForcedSpills.AT_EVERY_CHANCE;
        };
    }
}
