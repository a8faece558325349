package dev.sluice.internal.testing;

import dev.sluice.plan.PlanNode;
import dev.sluice.task.TaskOptions;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Disturbs a plan in one more way at a time, so that the first failure tells which rule is broken. Used once. */
public final class OperatorContract {
    private final Trial trial;
    private final String subject;
    private List<List<@Nullable Object>> rows = List.of();

    public OperatorContract(PlanNode plan, UnaryOperator<TaskOptions.Builder> options) {
        this.trial = new Trial(plan, options);
        this.subject = "The plan of " + plan.label();
    }

    public void check() {
        Rule.PROTOCOL.check(subject, () -> rows = trial.plainRows());
        EveryMode modes = trial.modes(rows.size());
        Sweep sweep = trial.sweep(rows.size());
        Rule.ANY_BATCHES.check(subject, () -> modes.withoutPressure().returnsRows(rows));
        Rule.REFUSAL.check(subject, sweep::refuseEachReservation);
        Rule.REFUSAL.check(subject, () -> modes.withoutForcedSpills().returnsRows(rows));
        Rule.SPILL.check(subject, sweep::spillAtEachChance);
        Rule.SPILL.check(subject, () -> modes.returnsRows(rows));
        for (ForcedSpills spills : List.of(ForcedSpills.NEVER, ForcedSpills.AT_EVERY_CHANCE)) {
            Rule.CANCEL.check(subject, sweep.withSpills(spills)::cancelAtEachCall);
            Rule.ALLOCATION.check(subject, sweep.withSpills(spills)::failEachAllocation);
        }
    }
}
