package dev.sluice.internal.testing;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a small plan once for every N, with a {@link Fault} at its Nth opportunity. Each run is
 * a serial {@link CheckedRun}, so the same N is the same point every time. A run that ends well must give the rows of
 * an undisturbed run, which each sweep returns. Used by one thread; the {@code with} methods change this object.
 *
 * <pre>{@code
 * Sweep.of(plan).withBatchRows(2).inOrder().spillAtEachChance();
 * Sweep.of(plan).withSpills(ForcedSpills.AT_EVERY_CHANCE).failEachAllocation();
 * }</pre>
 */
public final class Sweep {
    private static final int DENSE_STEPS = 400;

    private final PlanNode plan;
    private TaskOptions.Builder options = TaskOptions.builder();
    private int drivers = 2;
    private ForcedSpills spills = ForcedSpills.NEVER;
    private boolean ordered;
    private boolean lenient;
    private @Nullable Consumer<List<List<@Nullable Object>>> check;

    private Sweep(PlanNode plan) {
        this.plan = plan;
    }

    public static Sweep of(PlanBuilder plan) {
        return of(plan.build());
    }

    public static Sweep of(PlanNode plan) {
        return new Sweep(plan);
    }

    /** Two unless set. */
    public Sweep withDrivers(int count) {
        drivers = count;
        return this;
    }

    public Sweep withBatchRows(int rows) {
        return withOptions(builder -> builder.batchRows(rows));
    }

    public Sweep withOptions(UnaryOperator<TaskOptions.Builder> change) {
        options = change.apply(options);
        return this;
    }

    /** Spills that every run has beside its fault, which then also strikes while spilling and restoring. */
    public Sweep withSpills(ForcedSpills forced) {
        spills = forced;
        return this;
    }

    /** Compares the order of the rows too. */
    public Sweep inOrder() {
        ordered = true;
        return this;
    }

    /** Checks the rows of each run this way instead, where more than one answer is right. */
    public Sweep checking(Consumer<List<List<@Nullable Object>>> rows) {
        check = rows;
        return this;
    }

    /**
     * For a user's code, which need not allocate or spill, may recover from a failed allocation, and may have too many steps
     * to try each: after the first few hundred, they are tried ever further apart.
     */
    Sweep leniently() {
        lenient = true;
        return this;
    }

    public List<List<@Nullable Object>> refuseEachReservation() {
        return sweep(Fault.REFUSAL);
    }

    /** Expects the right rows every time, and that some run really spills. */
    public List<List<@Nullable Object>> spillAtEachChance() {
        return sweep(Fault.SPILL);
    }

    public List<List<@Nullable Object>> failEachAllocation() {
        return sweep(Fault.ALLOCATION);
    }

    public List<List<@Nullable Object>> cancelAtEachCall() {
        return sweep(Fault.CANCEL);
    }

    private List<List<@Nullable Object>> sweep(Fault fault) {
        try (Engine engine = CheckedRun.newEngine(1)) {
            CheckedRun undisturbed =
                    CheckedRun.of(engine, plan, options, new ProtocolChecker(drivers, false), Task::toRows);
            List<List<@Nullable Object>> expected = undisturbed.rowsOrThrow();
            AtomicBoolean spilled = new AtomicBoolean();
            int sprung = fault.atSteps(step -> step + (lenient && step > DENSE_STEPS ? step / 8 : 1), trap -> {
                ProtocolChecker checker = new ProtocolChecker(drivers, false, spills);
                CheckedRun run = CheckedRun.of(engine, plan, options, checker, task -> {
                    checker.arm(trap, task);
                    return task.toRows();
                });
                checker.assertClosedQuietly();
                judge(run, trap.victim() == null ? null : fault.outcome(), expected);
                spilled.compareAndSet(false, checker.spilled());
            });

            if (!lenient && !spilled.get() && (fault == Fault.SPILL || spills != ForcedSpills.NEVER)) {
                throw new AssertionError("nothing was spilled in any of " + (sprung + 1) + " runs");
            }
            if (!lenient && sprung == 0) {
                throw new AssertionError("the plan gave no opportunity for " + fault);
            }
            return expected;
        }
    }

    private void judge(CheckedRun run, @Nullable ErrorCode outcome, List<List<@Nullable Object>> expected) {
        SluiceException failure = run.failure();
        if (outcome != null && (failure != null || !lenient)) {
            if (failure == null || failure.code() != outcome) {
                throw new AssertionError(
                        "expected " + outcome + " but got " + (failure == null ? "rows" : failure), failure);
            }
        } else if (check != null) {
            check.accept(run.rowsOrThrow());
        } else {
            RowComparison.assertSame(expected, run.rowsOrThrow(), ordered);
        }
    }
}
