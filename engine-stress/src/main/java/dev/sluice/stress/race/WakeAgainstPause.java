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

/** A blocked driver is woken and run while its task is paused. The pause takes hold, and the resume loses no wake-up. */
@JCStressTest
@Outcome(
        id = "(held|ended), then FINISHED",
        expect = ACCEPTABLE,
        desc = "The pause was answered, and every row arrived.")
@State
public class WakeAgainstPause {
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final PolledTask sample = new PolledTask(1, PolledTask.behind(gate), SlicedTable::scan).run();
    private CompletableFuture<String> pause = new CompletableFuture<>();

    @Actor
    public void wake() {
        gate.complete(null);
        sample.run();
    }

    @Actor
    public void pause() {
        pause = sample.task.pause().thenApply(held -> held ? "held" : "ended");
    }

    @Arbiter
    public void judge(L_Result result) {
        String answer = pause.getNow("unanswered");
        sample.task.resume();
        result.r1 = answer + ", then " + sample.outcome();
    }
}
