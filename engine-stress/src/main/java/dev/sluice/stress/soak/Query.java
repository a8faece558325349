package dev.sluice.stress.soak;

import dev.sluice.plan.PlanFragment;
import dev.sluice.stress.workload.Relation;

/** What the task that a trial reads runs, and the rows that it must give. */
record Query(PlanFragment fragment, Relation answer) {
    static Query of(Relation relation) {
        return new Query(PlanFragment.of(relation.plan().build()), relation);
    }
}
