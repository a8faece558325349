package dev.sluice.internal.testing;

import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static java.util.Objects.requireNonNull;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a small plan once for every N, with a spill, a failed allocation or a cancel at its Nth opportunity. Each run is
 * a serial {@link CheckedRun}, so the same N is the same point every time. A run that ends well must give the rows of
 * an undisturbed run, which each sweep returns. Used by one thread; the {@code with} methods change this object.
 *
 * <pre>{@code
 * Sweep.of(plan).withBatchRows(2).inOrder().spillAtEachChance();
 * Sweep.of(plan).withSpills(ForcedSpills.AT_EVERY_CHANCE).failEachAllocation();
 * }</pre>
 */
public final class Sweep {
    private final PlanNode plan;
    private final TaskOptions.Builder options = TaskOptions.builder();
    private int drivers = 2;
    private ForcedSpills spills = ForcedSpills.NEVER;
    private boolean ordered;
    private @Nullable Consumer<List<List<@Nullable Object>>> check;

    private enum Fault {
        SPILL(null),
        ALLOCATION(MEMORY_LIMIT),
        CANCEL(CANCELED);

        final @Nullable ErrorCode outcome;

        Fault(@Nullable ErrorCode outcome) {
            this.outcome = outcome;
        }
    }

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

    public Sweep withOptions(Consumer<TaskOptions.Builder> change) {
        change.accept(options);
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
        try (Engine engine = Engine.create()) {
            CheckedRun undisturbed =
                    CheckedRun.of(engine, plan, options, new ProtocolChecker(drivers, false), Task::toRows);
            List<List<@Nullable Object>> expected = undisturbed.rowsOrThrow();
            boolean spilled = false;
            int step = 0;
            Injector injector;
            do {
                injector = new Injector(fault, ++step);
                try {
                    CheckedRun run = CheckedRun.of(engine, plan, options, injector, injector::read);
                    judge(run, injector.struck() ? fault.outcome : null, expected);
                } catch (AssertionError e) {
                    throw new AssertionError(fault + " at step " + step + ": " + e.getMessage(), e);
                }
                spilled |= injector.spilled();
            } while (injector.struck());

            if (!spilled && (fault == Fault.SPILL || spills != ForcedSpills.NEVER)) {
                throw new AssertionError("nothing was spilled in any of " + step + " runs");
            }
            if (step == 1) {
                throw new AssertionError("the plan gave no opportunity for " + fault);
            }
            return expected;
        }
    }

    private void judge(CheckedRun run, @Nullable ErrorCode outcome, List<List<@Nullable Object>> expected) {
        SluiceException failure = run.failure();
        if (outcome != null) {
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

    private final class Injector extends ProtocolChecker {
        private final Fault fault;
        private int untilFault;
        private @Nullable Task task;

        Injector(Fault fault, int step) {
            super(drivers, false, spills);
            this.fault = fault;
            this.untilFault = step;
        }

        List<List<@Nullable Object>> read(Task started) {
            task = started;
            return started.toRows();
        }

        boolean struck() {
            return untilFault <= 0;
        }

        @Override
        public void beforeAllocation() {
            if (strikes(Fault.ALLOCATION)) {
                throw new SluiceException(MEMORY_LIMIT, "injected");
            }
        }

        @Override
        protected void beforeCall(String operator, String method) {
            if (strikes(Fault.CANCEL)) {
                requireNonNull(task).cancel();
            }
        }

        @Override
        protected boolean forcesSpill() {
            return super.forcesSpill() || strikes(Fault.SPILL);
        }

        private boolean strikes(Fault here) {
            return here == fault && task != null && task.state() == TaskState.RUNNING && --untilFault == 0;
        }
    }
}
