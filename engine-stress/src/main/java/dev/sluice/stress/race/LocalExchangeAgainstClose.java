package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.dsl.PlanBuilder;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** Producers fill the queues of a local exchange while a limit closes their consumers. No batch stays queued. */
@JCStressTest
@Outcome(id = "FINISHED", expect = ACCEPTABLE, desc = "Every row arrived, and nothing is left.")
@State
public class LocalExchangeAgainstClose {
    private final CompletableFuture<Void> first = new CompletableFuture<>();
    private final CompletableFuture<Void> second = new CompletableFuture<>();
    private final PolledTask sample = new PolledTask(
                    2,
                    PolledTask.behind(first, second),
                    table -> table.scan().moved(PlanBuilder::repartition).limit(2, 0))
            .run();

    @Actor
    public void firstProducer() {
        first.complete(null);
        sample.run();
    }

    @Actor
    public void secondProducer() {
        second.complete(null);
        sample.run();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome();
    }
}
