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

/** Two builders hand in their rows, meet, build one table and publish it to a waiting probe. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@State
public class JoinBridgeHandOver {
    private final CompletableFuture<Void> first = new CompletableFuture<>();
    private final CompletableFuture<Void> second = new CompletableFuture<>();
    private final PolledTask sample = new PolledTask(
                    2,
                    PolledTask.behind(first, second),
                    table -> Relation.values(Row.sequence(0, 4)).joinOnKey(table.scan()))
            .run();

    @Actor
    public void firstBuilder() {
        first.complete(null);
        sample.run();
    }

    @Actor
    public void secondBuilder() {
        second.complete(null);
        sample.run();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome();
    }
}
