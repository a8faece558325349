package dev.sluice.internal.testing;

import dev.sluice.Engine;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A plan with a user's code in it, and the ways in which the contracts run it. */
record Trial(PlanNode plan, UnaryOperator<TaskOptions.Builder> options) {
    private static final int MAX_ROWS = 100_000;
    private static final int FEW_ROWS = 1_000;

    /** The answer of one serial run that nothing disturbs. */
    List<List<@Nullable Object>> plainRows() {
        try (Engine engine = CheckedRun.newEngine(1)) {
            return CheckedRun.of(engine, plan, options.apply(TaskOptions.builder()), new ProtocolChecker(), Trial::read)
                    .rowsOrThrow();
        } catch (AssertionError e) {
            throw new AssertionError("serial with 1 driver: " + e.getMessage(), e);
        }
    }

    /** Has tiny batches only if there are few rows. */
    EveryMode modes(int rows) {
        EveryMode modes = EveryMode.of(plan).withOptions(options);
        return rows <= FEW_ROWS ? modes : modes.onLargeInput();
    }

    Sweep sweep(int rows) {
        return Sweep.of(plan)
                .withBatchRows(Math.min(4096, Math.max(2, rows / 8)))
                .withOptions(options)
                .leniently();
    }

    private static List<List<@Nullable Object>> read(Task task) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        task.forEach(batch -> {
            rows.addAll(batch.toRows());
            if (rows.size() > MAX_ROWS) {
                throw Rule.NO_HANG.finding(
                        "there are more than " + MAX_ROWS + " rows, the most that a check takes", null);
            }
        });
        return rows;
    }
}
