package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** The last builder of a join fills and publishes the table while the task is cancelled. The table is freed once. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@Outcome(id = "CANCELED", expect = ACCEPTABLE, desc = "The cancel came first, and nothing is left.")
@State
public class JoinBridgeAgainstTerminate {
    private final CompletableFuture<Void> second = new CompletableFuture<>();
    private final PolledTask sample = new PolledTask(
                    2,
                    PolledTask.behind(CompletableFuture.completedFuture(null), second),
                    table -> Relation.values(Row.sequence(0, 4)).joinOnKey(table.scan()))
            .run();

    @Actor
    public void lastBuilder() {
        second.complete(null);
        sample.run();
    }

    @Actor
    public void terminate() {
        sample.run();
        sample.task.cancel();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome();
    }
}
