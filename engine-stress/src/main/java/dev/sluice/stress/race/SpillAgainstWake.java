package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A spill claims a blocked driver while it is woken and run. They are never both inside it, and the wake-up is not lost. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@State
public class SpillAgainstWake {
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final PolledTask sample = PolledTask.withSomethingToSpill(gate);
    private final Runnable spill = sample.spill();

    @Actor
    public void spill() {
        spill.run();
    }

    @Actor
    public void wake() {
        gate.complete(null);
        sample.run();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.awaitWakeUp().outcome();
    }
}
