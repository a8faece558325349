package dev.sluice.internal.testing;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.tuning.Forced;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.TaskOptions;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan serially and in parallel; with 1, 2 and 7 drivers; on one thread and on several; in batches of 1, 3 and the
 * default size. Each run is a {@link CheckedRun}, some have reservations refused, and some have spills forced. Immutable.
 */
public final class EveryMode {
    private static final int DEFAULT_BATCH = 0;
    private static final int THREADS = 3;
    private static final List<Mode> MODES = List.of(
            new Mode(0, 1, Spills.NONE, null),
            new Mode(0, 2, Spills.AT_EVERY_CHANCE, null),
            new Mode(0, 7, Spills.NONE, Forced.all(false)),
            new Mode(THREADS, 1, Spills.AT_RANDOM, null),
            new Mode(THREADS, 2, Spills.NONE, Forced.all(true)),
            new Mode(THREADS, 7, Spills.AT_RANDOM, null),
            new Mode(1, 7, Spills.NONE, null));

    private final PlanNode plan;
    private final UnaryOperator<TaskOptions.Builder> options;
    private final List<Integer> batchSizes;
    private final Pressure pressure;

    private enum Spills {
        NONE,
        AT_RANDOM,
        AT_EVERY_CHANCE
    }

    private enum Pressure {
        NONE,
        REFUSALS,
        REFUSALS_AND_SPILLS
    }

    /** Without threads, the task runs serially. */
    private record Mode(
            int threads,
            int drivers,
            Spills spills,
            @Nullable Forced fastPaths) {}

    private EveryMode(
            PlanNode plan, UnaryOperator<TaskOptions.Builder> options, List<Integer> batchSizes, Pressure pressure) {
        this.plan = plan;
        this.options = options;
        this.batchSizes = batchSizes;
        this.pressure = pressure;
    }

    public static EveryMode of(PlanBuilder plan) {
        return of(plan.build());
    }

    public static EveryMode of(PlanNode plan) {
        return new EveryMode(
                plan, UnaryOperator.identity(), List.of(DEFAULT_BATCH, 3, 1), Pressure.REFUSALS_AND_SPILLS);
    }

    public EveryMode withOptions(UnaryOperator<TaskOptions.Builder> change) {
        return new EveryMode(plan, builder -> change.apply(options.apply(builder)), batchSizes, pressure);
    }

    /** Leaves out the tiny batches. */
    public EveryMode onLargeInput() {
        return new EveryMode(plan, options, List.of(DEFAULT_BATCH), pressure);
    }

    /** For a test of what only the path in memory does, as its stats show. */
    public EveryMode withoutForcedSpills() {
        return new EveryMode(plan, options, batchSizes, Pressure.REFUSALS);
    }

    /** Neither forces spills nor refuses reservations. */
    EveryMode withoutPressure() {
        return new EveryMode(plan, options, batchSizes, Pressure.NONE);
    }

    /** Checks the whole of each run, its stats too, so the fast paths are left to the engine. */
    public void eachRun(Consumer<CheckedRun> check) {
        MODES.forEach(mode -> run(new Mode(mode.threads, mode.drivers, mode.spills, null), check));
    }

    /** Checks the rows or the error of each run. Some runs have every fast path forced on, and some off. */
    public void eachOutcome(Consumer<CheckedRun> check) {
        MODES.forEach(mode -> run(mode, check));
    }

    /** Only the runs with the least and the most parallelism, for a check that has many plans to get through. */
    void atExtremes(Consumer<CheckedRun> check) {
        run(new Mode(0, 1, Spills.NONE, null), check);
        run(new Mode(THREADS, 7, Spills.NONE, null), check);
    }

    /** These rows, in any order. */
    public void returnsRows(List<? extends List<?>> rows) {
        eachOutcome(run -> RowComparison.assertSame(rows, run.rowsOrThrow(), false));
    }

    private void run(Mode mode, Consumer<CheckedRun> check) {
        try (Engine engine = CheckedRun.newEngine(Math.max(1, mode.threads))) {
            for (int batchRows : batchSizes) {
                try {
                    check.accept(run(engine, mode, batchRows));
                } catch (AssertionError e) {
                    throw new AssertionError(describe(mode, batchRows) + ": " + e.getMessage(), e);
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
        ForcedSpills spills = switch (spills(mode)) {
            case NONE -> ForcedSpills.NEVER;
            case AT_RANDOM -> ForcedSpills.atRandom(mode.drivers + 10L * batchRows);
            case AT_EVERY_CHANCE -> ForcedSpills.AT_EVERY_CHANCE;
        };
        return CheckedRun.of(
                engine,
                plan,
                options.apply(builder),
                new ProtocolChecker(mode.drivers, refuses(mode, batchRows), spills),
                task -> mode.threads == 0
                        ? task.toRows()
                        : task.start(mode.drivers).toRows());
    }

    private Spills spills(Mode mode) {
        return pressure == Pressure.REFUSALS_AND_SPILLS ? mode.spills : Spills.NONE;
    }

    private boolean refuses(Mode mode, int batchRows) {
        return pressure != Pressure.NONE && (mode.drivers == 2 || batchRows == 3);
    }

    private String describe(Mode mode, int batchRows) {
        return (mode.threads == 0 ? "serial" : "on " + counted(mode.threads, "thread"))
                + " with " + counted(mode.drivers, "driver")
                + (batchRows == DEFAULT_BATCH ? "" : ", in batches of " + batchRows)
                + (refuses(mode, batchRows) ? ", some reservations refused" : "")
                + switch (spills(mode)) {
                    case NONE -> "";
                    case AT_RANDOM -> ", spills forced at random";
                    case AT_EVERY_CHANCE -> ", spills forced at every chance";
                }
                + (mode.fastPaths == null ? "" : ", " + mode.fastPaths);
    }

    private static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
