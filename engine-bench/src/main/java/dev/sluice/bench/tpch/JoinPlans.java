package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.DISCOUNTED_PRICE;
import static dev.sluice.bench.tpch.Terms.within;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.Expressions.when;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import java.time.LocalDate;
import java.util.List;

/** The queries that join tables and have no subquery. Each join builds on the side that has fewer rows once filtered. */
final class JoinPlans {
    private JoinPlans() {}

    /** Q3. */
    static PlanBuilder shippingPriority(LoadedTables tables) {
        LocalDate day = LocalDate.of(1995, 3, 15);
        PlanBuilder customers =
                tables.scan("customer").filter(col("c_mktsegment").eq("BUILDING"));
        PlanBuilder orders =
                tables.scan("orders").filter(col("o_orderdate").lt(day)).join(customers, "o_custkey", "c_custkey");
        return tables.scan("lineitem")
                .filter(col("l_shipdate").gt(day))
                .join(orders, "l_orderkey", "o_orderkey")
                .aggregate(
                        List.of("l_orderkey", "o_orderdate", "o_shippriority"),
                        sum(DISCOUNTED_PRICE).as("revenue"))
                .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority")
                .topN(10, desc("revenue"), asc("o_orderdate"));
    }

    /** Q5. */
    static PlanBuilder localSupplierVolume(LoadedTables tables) {
        PlanBuilder region = tables.scan("region").filter(col("r_name").eq("ASIA"));
        PlanBuilder nations = tables.scan("nation").join(region, "n_regionkey", "r_regionkey");
        PlanBuilder customers = tables.scan("customer").join(nations, "c_nationkey", "n_nationkey");
        PlanBuilder orders = tables.scan("orders")
                .filter(within("o_orderdate", LocalDate.of(1994, 1, 1), 12))
                .join(customers, "o_custkey", "c_custkey");
        return tables.scan("lineitem")
                .join(orders, "l_orderkey", "o_orderkey")
                .join(tables.scan("supplier"), List.of("l_suppkey", "c_nationkey"), List.of("s_suppkey", "s_nationkey"))
                .aggregate(List.of("n_name"), sum(DISCOUNTED_PRICE).as("revenue"))
                .orderBy(desc("revenue"));
    }

    /** Q10. */
    static PlanBuilder returnedItems(LoadedTables tables) {
        PlanBuilder orders = tables.scan("orders").filter(within("o_orderdate", LocalDate.of(1993, 10, 1), 3));
        PlanBuilder returns =
                tables.scan("lineitem").filter(col("l_returnflag").eq("R")).join(orders, "l_orderkey", "o_orderkey");
        return tables.scan("customer")
                .join(returns, "c_custkey", "o_custkey")
                .join(tables.scan("nation"), "c_nationkey", "n_nationkey")
                .aggregate(
                        List.of("c_custkey", "c_name", "c_acctbal", "c_phone", "n_name", "c_address", "c_comment"),
                        sum(DISCOUNTED_PRICE).as("revenue"))
                .select("c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment")
                .topN(20, desc("revenue"));
    }

    /** Q12. */
    static PlanBuilder shippingModes(LoadedTables tables) {
        PlanBuilder lateItems = tables.scan("lineitem")
                .filter(col("l_shipmode")
                        .in("MAIL", "SHIP")
                        .and(col("l_commitdate").lt(col("l_receiptdate")))
                        .and(col("l_shipdate").lt(col("l_commitdate")))
                        .and(within("l_receiptdate", LocalDate.of(1994, 1, 1), 12)));
        Expression priority = col("o_orderpriority");
        Expression high = priority.eq("1-URGENT").or(priority.eq("2-HIGH"));
        Expression low = priority.ne("1-URGENT").and(priority.ne("2-HIGH"));
        return tables.scan("orders")
                .join(lateItems, "o_orderkey", "l_orderkey")
                .aggregate(
                        List.of("l_shipmode"),
                        sum(when(high, 1).otherwise(0)).as("high_line_count"),
                        sum(when(low, 1).otherwise(0)).as("low_line_count"))
                .orderBy(asc("l_shipmode"));
    }
}
