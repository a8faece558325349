package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A blocked driver is woken by its future, and by the stop that a satisfied limit sends it. It runs on one thread. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@State
public class DoubleWake {
    private final CompletableFuture<Void> first = new CompletableFuture<>();
    private final CompletableFuture<Void> second = new CompletableFuture<>();
    private final PolledTask sample = new PolledTask(
                    2, PolledTask.behind(first, second), table -> table.scan().limit(1, 0))
            .run();

    @Actor
    public void satisfyTheLimit() {
        first.complete(null);
        sample.run();
    }

    @Actor
    public void wake() {
        second.complete(null);
        sample.run();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome();
    }
}
