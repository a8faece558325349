package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.connector.TableSnapshot;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.operator.TaskContext;
import java.util.Collection;
import java.util.List;

/**
 * What every generation of one task is made from. Fixed once the plan is compiled.
 *
 * @param roster has no drivers of its own, only a branch for each generation, and stays open until {@link #close}
 * @param nodes by id, and so each before its sources
 * @param snapshots the tables as the task sees them, which outlive every generation
 */
public record CompiledPlan(
        TaskContext task,
        DriverRoster roster,
        List<NodeScope> nodes,
        List<DriverFactory> pipelines,
        Collection<TableSnapshot> snapshots) {

    /** Says that no generation runs or will run, which lets the task complete. Called once, outside the task lock. */
    public void close() {
        for (TableSnapshot snapshot : snapshots) {
            try {
                snapshot.close();
            } catch (Throwable e) {
                roster.fail(Failures.at("closing the snapshot of a table", SOURCE_FAILED, e));
            }
        }
        try (TaskLock.Held held = roster.gate().lock().acquire()) {
            roster.launch(held);
        }
    }
}
