package dev.sluice.bench.tpch;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.type.Type;
import java.time.LocalDate;

/** The expressions and inputs that several plans share. */
final class Terms {
    static final Expression DISCOUNTED_PRICE = col("l_extendedprice").times(lit(1).minus(col("l_discount")));

    private Terms() {}

    /** Whether a date lies in the period of so many months from {@code start}. */
    static Expression within(String column, LocalDate start, int months) {
        return col(column).ge(start).and(col(column).lt(start.plusMonths(months)));
    }

    static Expression year(String column) {
        return call("year", col(column));
    }

    /** A quotient in floating point, as the peer and the generator's answers have it. */
    static Expression ratio(Expression dividend, Expression divisor) {
        return dividend.cast(Type.DOUBLE).dividedBy(divisor);
    }

    static PlanBuilder nation(LoadedTables tables, String name) {
        return tables.scan("nation").filter(col("n_name").eq(name));
    }

    static PlanBuilder nationsOf(LoadedTables tables, String regionName) {
        PlanBuilder region = tables.scan("region").filter(col("r_name").eq(regionName));
        return tables.scan("nation").join(region, "n_regionkey", "r_regionkey");
    }

    static PlanBuilder suppliersOf(LoadedTables tables, PlanBuilder nations) {
        return tables.scan("supplier").join(nations, "s_nationkey", "n_nationkey");
    }
}
