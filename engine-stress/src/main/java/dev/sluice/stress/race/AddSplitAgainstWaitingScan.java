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

/** A split arrives while a scan finds its queue empty. The split alone wakes the scan, before the input ends. */
@JCStressTest
@Outcome(id = "2 rows, then FINISHED", expect = ACCEPTABLE, desc = "Both splits were read at once.")
@State
public class AddSplitAgainstWaitingScan {
    private final Slice first = Slice.of(Row.sequence(0, 1), 1);
    private final Slice second = Slice.of(Row.sequence(1, 1), 1);
    private final PolledTask sample =
            new PolledTask(1, new SlicedTable(List.of(first, second)), table -> table.scan("input")).run();

    @Actor
    public void scan() {
        sample.task.addSplit("input", first);
        sample.run();
    }

    @Actor
    public void addSplit() {
        sample.task.addSplit("input", second);
    }

    @Arbiter
    public void judge(L_Result result) {
        int rows = sample.run().rowsRead();
        sample.task.noMoreSplits("input");
        result.r1 = rows + " rows, then " + sample.outcome();
    }
}
