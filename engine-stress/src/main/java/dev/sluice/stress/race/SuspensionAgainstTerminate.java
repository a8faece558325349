package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.Slice;
import dev.sluice.stress.workload.SlicedTable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A driver enters and leaves a suspension while its task is paused and cancelled. It leaves, and closes itself. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@Outcome(id = "CANCELED", expect = ACCEPTABLE, desc = "The cancel came first, and nothing is left.")
@State
public class SuspensionAgainstTerminate {
    private final PolledTask sample = new PolledTask(
            1, new SlicedTable(List.of(new Slice(Row.sequence(0, 1), 1, this::suspend))), SlicedTable::scan);
    private CompletableFuture<Boolean> pause = new CompletableFuture<>();

    @Actor
    public void enterAndLeave() {
        sample.run();
    }

    @Actor
    public void pauseAndTerminate() {
        pause = sample.task.pause();
        sample.task.cancel();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome() + (pause.isDone() ? "" : "; the pause was never answered");
    }

    private CompletableFuture<?> suspend() {
        return sample.context().suspend(() -> CompletableFuture.completedFuture(null));
    }
}
