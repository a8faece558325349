package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.DISCOUNTED_PRICE;
import static dev.sluice.bench.tpch.Terms.within;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.sum;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.PlanBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** The queries that read one table. */
final class ScanPlans {
    private ScanPlans() {}

    /** Q1. */
    static PlanBuilder pricingSummary(LoadedTables tables) {
        return tables.scan("lineitem")
                .filter(col("l_shipdate").le(LocalDate.of(1998, 12, 1).minusDays(90)))
                .aggregate(
                        List.of("l_returnflag", "l_linestatus"),
                        sum(col("l_quantity")).as("sum_qty"),
                        sum(col("l_extendedprice")).as("sum_base_price"),
                        sum(DISCOUNTED_PRICE).as("sum_disc_price"),
                        sum(DISCOUNTED_PRICE.times(lit(1).plus(col("l_tax")))).as("sum_charge"),
                        avg(col("l_quantity")).as("avg_qty"),
                        avg(col("l_extendedprice")).as("avg_price"),
                        avg(col("l_discount")).as("avg_disc"),
                        count().as("count_order"))
                .orderBy(asc("l_returnflag"), asc("l_linestatus"));
    }

    /** Q6. */
    static PlanBuilder revenueChange(LoadedTables tables) {
        return tables.scan("lineitem")
                .filter(within("l_shipdate", LocalDate.of(1994, 1, 1), 12)
                        .and(col("l_discount").between(new BigDecimal("0.05"), new BigDecimal("0.07")))
                        .and(col("l_quantity").lt(24)))
                .aggregate(
                        List.of(),
                        sum(col("l_extendedprice").times(col("l_discount"))).as("revenue"));
    }
}
