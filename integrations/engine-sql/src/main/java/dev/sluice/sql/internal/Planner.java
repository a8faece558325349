package dev.sluice.sql.internal;

import dev.sluice.plan.PlanNode;
import dev.sluice.sql.internal.algebra.Query;
import dev.sluice.sql.internal.lower.Lowering;
import dev.sluice.sql.internal.optimize.Optimizer;
import dev.sluice.sql.internal.subquery.Subqueries;

/** Turns a query into a plan: subqueries become joins, the joins get an order, and the engine's steps are built. */
public final class Planner {
    private Planner() {}

    public static PlanNode plan(Query query) {
        return Lowering.lower(Optimizer.optimize(Subqueries.remove(query)));
    }
}
