package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.exchange.RemoteSplit;
import dev.sluice.stress.workload.Relation;
import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A page arrives at the queue of an exchange while its task is cancelled. The page is closed, and its producer released. */
@JCStressTest
@Outcome(id = "CANCELED, released", expect = ACCEPTABLE, desc = "The page was read or dropped, and nothing is left.")
@State
public class ExchangeQueueAgainstClose {
    private final HeldTransport transport = new HeldTransport();
    private final PolledTask sample =
            new PolledTask(1, PolledTask.behind(), table -> Relation.exchange("input", List.of(), null));

    public ExchangeQueueAgainstClose() {
        sample.task.addSplit("input", RemoteSplit.of(transport, "producer", 0));
        sample.run();
    }

    @Actor
    public void deliver() {
        transport.deliver();
        sample.run();
    }

    @Actor
    public void close() {
        sample.task.cancel();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome() + (transport.isReleased() ? ", released" : ", not released");
    }
}
