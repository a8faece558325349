package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A spill claims a blocked driver while its task is cancelled. One of the two closes it, once, and never during a step. */
@JCStressTest
@Outcome(id = "CANCELED", expect = ACCEPTABLE, desc = "Nothing is left.")
@State
public class SpillAgainstTerminate {
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final PolledTask sample = PolledTask.withSomethingToSpill(gate);
    private final Runnable spill = sample.spill();

    @Actor
    public void spill() {
        spill.run();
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
