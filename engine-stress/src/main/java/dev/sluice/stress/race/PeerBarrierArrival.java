package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.internal.operator.PeerBarrier;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** Two peers arrive at a barrier and wait. Exactly one is the last, and neither is left waiting. */
@JCStressTest
@Outcome(id = "last, released", expect = ACCEPTABLE, desc = "The first peer came last.")
@Outcome(id = "released, last", expect = ACCEPTABLE, desc = "The second peer came last.")
@State
public class PeerBarrierArrival {
    private final BorrowedContext context = new BorrowedContext();
    private final PeerBarrier barrier = new PeerBarrier(context.get(), 2);
    private final Peer first = new Peer();
    private final Peer second = new Peer();

    @Actor
    public void firstPeer() {
        first.arrive(barrier);
    }

    @Actor
    public void secondPeer() {
        second.arrive(barrier);
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = first.fate() + ", " + second.fate();
        context.close();
    }

    private static final class Peer {
        private boolean last;
        private @Nullable Blocked wait;

        void arrive(PeerBarrier barrier) {
            last = barrier.arrive();
            wait = barrier.await(BlockingReason.PEERS);
        }

        String fate() {
            if (wait != null && !wait.future().isDone()) {
                return "waiting";
            }
            return last ? "last" : "released";
        }
    }
}
