package dev.sluice.internal.sort;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.SortKey;

/** The plans that put rows in order. */
enum Sorting {
    ORDER_BY,
    PARTIAL,
    TOP_N;

    /** All of an input that has {@code rowCount} rows. */
    PlanBuilder all(long rowCount, PlanBuilder input, SortKey... keys) {
        return switch (this) {
            case ORDER_BY -> input.orderBy(keys);
            case PARTIAL -> input.partialOrderBy(keys).localMerge(keys);
            case TOP_N -> input.topN(rowCount, keys);
        };
    }
}
