package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.stress.workload.SlicedTable;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** Drivers are made, enter the thread and leave it while their task is cancelled. None is closed during a call. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@Outcome(id = "CANCELED", expect = ACCEPTABLE, desc = "The cancel came first, and nothing is left.")
@State
public class EnterAndLeaveAgainstTerminate {
    private final PolledTask sample =
            new PolledTask(2, PolledTask.behind(CompletableFuture.completedFuture(null)), SlicedTable::scan);

    @Actor
    public void enterAndLeave() {
        sample.run();
    }

    @Actor
    public void terminate() {
        sample.task.cancel();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome();
    }
}
