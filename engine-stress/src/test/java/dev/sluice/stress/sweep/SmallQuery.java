package dev.sluice.stress.sweep;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.SlicedTable;
import java.util.function.Function;

/** Queries that are small enough to sweep, and together use every operator. */
enum SmallQuery {
    FILTER_AND_TOP_N(table -> table.scan().keysBelow(4).rekey(3).withoutMultiplesOf(5).topN(3, Relation.Order.TEXT_FIRST)),
    JOIN_AND_LIMIT(table -> table.scan()
            .joinOnText(Relation.values(Row.sequence(0, 5)))
            .limit(5, 1)),
    JOIN_AND_SORT(table -> Relation.values(Row.sequence(0, 5)).joinOnKey(table.scan()).orderBy(Relation.Order.KEY_FIRST)),
    AGGREGATION(table -> table.scan().countByText()),
    AGGREGATION_IN_STAGES(table -> table.scan().sumByKeyAcross(partial -> partial.repartition("key"))),
    EXCHANGE_AND_MERGE(table -> table.scan().moved(PlanBuilder::repartition).mergeBy(Relation.Order.TEXT_FIRST)),
    /** The scan runs in a task of its own. */
    REMOTE_EXCHANGE(SlicedTable::scan),
    /** The scan and the sort run in a task of their own. */
    REMOTE_MERGE(table -> table.scan().orderBy(Relation.Order.KEY_FIRST));

    @SuppressWarnings("ImmutableEnumChecker") // These functions have no state.
    final Function<SlicedTable, Relation> relation;

    SmallQuery(Function<SlicedTable, Relation> relation) {
        this.relation = relation;
    }

    boolean isRemote() {
        return this == REMOTE_EXCHANGE || this == REMOTE_MERGE;
    }
}
