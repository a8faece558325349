package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.DISCOUNTED_PRICE;
import static dev.sluice.bench.tpch.Terms.nationsOf;
import static dev.sluice.bench.tpch.Terms.ratio;
import static dev.sluice.bench.tpch.Terms.suppliersOf;
import static dev.sluice.bench.tpch.Terms.within;
import static dev.sluice.bench.tpch.Terms.year;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.or;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.Expressions.when;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import java.time.LocalDate;
import java.util.List;

/** The queries that join six tables or more. The most selective filter comes first, and each join builds on the smaller side. */
final class ManyJoinPlans {
    private ManyJoinPlans() {}

    /** Q5. */
    static PlanBuilder localSupplierVolume(LoadedTables tables) {
        PlanBuilder customers = tables.scan("customer").join(nationsOf(tables, "ASIA"), "c_nationkey", "n_nationkey");
        PlanBuilder orders = tables.scan("orders")
                .filter(within("o_orderdate", LocalDate.of(1994, 1, 1), 12))
                .join(customers, "o_custkey", "c_custkey");
        return tables.scan("lineitem")
                .join(orders, "l_orderkey", "o_orderkey")
                .join(tables.scan("supplier"), List.of("l_suppkey", "c_nationkey"), List.of("s_suppkey", "s_nationkey"))
                .aggregate(List.of("n_name"), sum(DISCOUNTED_PRICE).as("revenue"))
                .orderBy(desc("revenue"));
    }

    /** Q7. The condition on the pair of nations implies a filter on each. */
    static PlanBuilder volumeShipping(LoadedTables tables) {
        PlanBuilder nations = tables.scan("nation").filter(col("n_name").in("FRANCE", "GERMANY"));
        PlanBuilder suppliers = suppliersOf(tables, nations)
                .project(col("s_suppkey"), col("n_name").as("supp_nation"));
        PlanBuilder customers = tables.scan("customer")
                .join(nations, "c_nationkey", "n_nationkey")
                .project(col("c_custkey"), col("n_name").as("cust_nation"));
        PlanBuilder orders = tables.scan("orders").join(customers, "o_custkey", "c_custkey");
        Expression from = col("supp_nation");
        Expression to = col("cust_nation");
        return tables.scan("lineitem")
                .filter(within("l_shipdate", LocalDate.of(1995, 1, 1), 24))
                .join(suppliers, "l_suppkey", "s_suppkey")
                .join(orders, "l_orderkey", "o_orderkey")
                .filter(or(
                        from.eq("FRANCE").and(to.eq("GERMANY")),
                        from.eq("GERMANY").and(to.eq("FRANCE"))))
                .project(from, to, year("l_shipdate").as("l_year"), DISCOUNTED_PRICE.as("volume"))
                .aggregate(
                        List.of("supp_nation", "cust_nation", "l_year"),
                        sum(col("volume")).as("revenue"))
                .orderBy(asc("supp_nation"), asc("cust_nation"), asc("l_year"));
    }

    /** Q8. */
    static PlanBuilder marketShare(LoadedTables tables) {
        PlanBuilder parts = tables.scan("part").filter(col("p_type").eq("ECONOMY ANODIZED STEEL"));
        PlanBuilder items = tables.scan("lineitem").join(parts, "l_partkey", "p_partkey");
        PlanBuilder orders = tables.scan("orders")
                .filter(within("o_orderdate", LocalDate.of(1995, 1, 1), 24))
                .join(items, "o_orderkey", "l_orderkey");
        PlanBuilder sales = tables.scan("customer")
                .join(nationsOf(tables, "AMERICA"), "c_nationkey", "n_nationkey")
                .join(orders, "c_custkey", "o_custkey")
                .project(col("l_suppkey"), year("o_orderdate").as("o_year"), DISCOUNTED_PRICE.as("volume"));
        return tables.scan("supplier")
                .join(sales, "s_suppkey", "l_suppkey")
                .join(tables.scan("nation"), "s_nationkey", "n_nationkey")
                .aggregate(
                        List.of("o_year"),
                        sum(when(col("n_name").eq("BRAZIL"), col("volume")).otherwise(0))
                                .as("national"),
                        sum(col("volume")).as("total"))
                .project(col("o_year"), ratio(col("national"), col("total")).as("mkt_share"))
                .orderBy(asc("o_year"));
    }

    /** Q9. */
    static PlanBuilder productProfit(LoadedTables tables) {
        PlanBuilder parts = tables.scan("part").filter(col("p_name").like("%green%"));
        PlanBuilder offers = tables.scan("partsupp")
                .join(parts, "ps_partkey", "p_partkey")
                .join(suppliersOf(tables, tables.scan("nation")), "ps_suppkey", "s_suppkey");
        Expression profit = DISCOUNTED_PRICE.minus(col("ps_supplycost").times(col("l_quantity")));
        PlanBuilder items = tables.scan("lineitem")
                .join(offers, List.of("l_partkey", "l_suppkey"), List.of("ps_partkey", "ps_suppkey"))
                .project(col("l_orderkey"), col("n_name").as("nation"), profit.as("amount"));
        return tables.scan("orders")
                .join(items, "o_orderkey", "l_orderkey")
                .project(col("nation"), year("o_orderdate").as("o_year"), col("amount"))
                .aggregate(List.of("nation", "o_year"), sum(col("amount")).as("sum_profit"))
                .orderBy(asc("nation"), desc("o_year"));
    }
}
