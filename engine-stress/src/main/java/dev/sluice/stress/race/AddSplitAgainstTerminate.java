package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.Slice;
import dev.sluice.stress.workload.SlicedTable;
import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A split arrives while its task is cancelled. It is either opened or discarded. */
@JCStressTest
@Outcome(id = "CANCELED, 1 use", expect = ACCEPTABLE, desc = "The split was accounted for.")
@State
public class AddSplitAgainstTerminate {
    private final Slice split = Slice.of(Row.sequence(0, 1), 1);
    private final PolledTask sample =
            new PolledTask(1, new SlicedTable(List.of(split)), table -> table.scan("input")).run();

    @Actor
    public void addSplit() {
        sample.task.addSplit("input", split);
        sample.run();
    }

    @Actor
    public void terminate() {
        sample.task.cancel();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = sample.outcome() + ", " + split.uses() + " use";
    }
}
