package dev.sluice.stress.sweep;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.SlicedTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.Function;

/** Queries that are small enough to sweep, and together use every operator. */
enum SmallQuery {
    FILTER_AND_TOP_N(
            table -> table.scan().keysBelow(4).rekey(3).withoutMultiplesOf(5).topN(3, Relation.Order.TEXT_FIRST)),
    JOIN_AND_LIMIT(table ->
            table.scan().joinOnText(Relation.values(Row.sequence(0, 5))).limit(5, 1)),
    JOIN_AND_SORT(
            table -> Relation.values(Row.sequence(0, 5)).joinOnKey(table.scan()).orderBy(Relation.Order.KEY_FIRST)),
    AGGREGATION(table -> table.scan().countByText()),
    GROUPING_SETS(table -> table.scan().rollUpText()),
    AGGREGATION_IN_STAGES(table -> table.scan().sumByKeyAcross(partial -> partial.repartition("key"))),
    EXCHANGE_AND_MERGE(table -> table.scan().moved(PlanBuilder::repartition).mergeBy(Relation.Order.TEXT_FIRST)),
    SET_OPERATIONS(table ->
            table.scan().unionAll(Relation.values(Row.sequence(0, 2))).exceptAll(Relation.values(Row.sequence(1, 2)))),
    UNNEST_AND_SINGLE_ROW(table -> unnested().countAll().moved(PlanBuilder::singleRow)),
    /** The scan runs in a task of its own. */
    REMOTE_EXCHANGE(SlicedTable::scan),
    /** The scan and the sort run in a task of their own. */
    REMOTE_MERGE(table -> table.scan().orderBy(Relation.Order.KEY_FIRST));

    @SuppressWarnings("ImmutableEnumChecker") // These functions have no state.
    final Function<SlicedTable, Relation> relation;

    SmallQuery(Function<SlicedTable, Relation> relation) {
        this.relation = relation;
    }

    private static Relation unnested() {
        PlanBuilder lists = PlanBuilder.values(
                RowType.of("key", Type.BIGINT, "values", Type.list(Type.BIGINT), "text", Type.VARCHAR),
                List.of(List.of(1L, List.of(2L, 3L), "a")));
        return new Relation(
                lists.unnest("values", "value").select("key", "value", "text"),
                List.of(new Row(1L, 2, "a"), new Row(1L, 3, "a")),
                false);
    }

    /** Whether it keeps enough to have something to spill. */
    boolean spills() {
        return this == JOIN_AND_SORT || this == AGGREGATION || this == SET_OPERATIONS || isRemote();
    }

    boolean isRemote() {
        return this == REMOTE_EXCHANGE || this == REMOTE_MERGE;
    }
}
