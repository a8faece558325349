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

/** A driver that was blocked when its task paused is woken while the task resumes. It is queued once. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@State
public class WakeAgainstResume {
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final PolledTask sample = new PolledTask(1, PolledTask.behind(gate), SlicedTable::scan).run();
    private final CompletableFuture<Boolean> pause = sample.task.pause();

    @Actor
    public void wake() {
        gate.complete(null);
        sample.run();
    }

    @Actor
    public void resume() {
        sample.task.resume();
        sample.run();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = pause.getNow(false) ? sample.outcome() : "never paused";
    }
}
