package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.Query;
import java.util.List;

/** Rewrites a query without subqueries into one that gives the same rows for less work. */
public final class Optimizer {
    private Optimizer() {}

    public static Query optimize(Query query) {
        Query filtered = query.with(FilterPushdown.push(query.relation(), List.of()));
        return filtered.with(new JoinPlanner(filtered).plan(filtered.relation()));
    }
}
