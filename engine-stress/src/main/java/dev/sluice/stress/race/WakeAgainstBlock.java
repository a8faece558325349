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

/** A future completes while its driver checks it, leaves the thread and registers. The wake-up is not lost. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@State
public class WakeAgainstBlock {
    private final CompletableFuture<Void> first = new CompletableFuture<>();
    private final CompletableFuture<Void> second = new CompletableFuture<>();
    private final PolledTask sample = new PolledTask(1, PolledTask.behind(first, second), SlicedTable::scan).run();

    @Actor
    public void block() {
        first.complete(null);
        sample.run();
    }

    @Actor
    public void wake() {
        // The driver comes to the second gate right after the rows behind the first.
        sample.run();
        second.complete(null);
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome();
    }
}
