package dev.sluice.stress.race;

/** A split arrives while its task is cancelled. It is either opened or discarded. */
@JCStressTest
@Outcome(id = "CANCELED, 1 use", expect = ACCEPTABLE, desc = "The split was accounted for.")
@State
public class AddSplitAgainstTerminate {
    private final Slice split = Slice.of(Row.sequence(0, 1), 1);
    private final PolledTask sample = new PolledTask(1, new SlicedTable(List.of(split)), table -> table.scan("input")).run();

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
