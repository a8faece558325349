package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.DISCOUNTED_PRICE;
import static dev.sluice.bench.tpch.Terms.nation;
import static dev.sluice.bench.tpch.Terms.nationsOf;
import static dev.sluice.bench.tpch.Terms.ratio;
import static dev.sluice.bench.tpch.Terms.suppliersOf;
import static dev.sluice.bench.tpch.Terms.within;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.over;
import static dev.sluice.dsl.Expressions.sum;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/**
 * The queries that compare with an aggregate of a subquery.
 *
 * <p>A correlated subquery becomes an aggregation by the correlated columns. That is the probe side of its join, so the
 * outer rows' keys reach its scan, and only the groups that are asked for are computed.
 */
final class ScalarSubqueryPlans {
    private ScalarSubqueryPlans() {}

    /** Q2. */
    static PlanBuilder minimumCostSupplier(LoadedTables tables) {
        PlanBuilder suppliers = suppliersOf(tables, nationsOf(tables, "EUROPE"));
        PlanBuilder parts = tables.scan("part")
                .filter(col("p_size").eq(15).and(col("p_type").like("%BRASS")));
        PlanBuilder offers = tables.scan("partsupp")
                .join(parts, "ps_partkey", "p_partkey")
                .join(suppliers, "ps_suppkey", "s_suppkey");
        return tables.scan("partsupp")
                .join(suppliers, "ps_suppkey", "s_suppkey")
                .aggregate(List.of("ps_partkey"), min(col("ps_supplycost")).as("least_cost"))
                .join(offers, List.of("ps_partkey", "least_cost"), List.of("ps_partkey", "ps_supplycost"))
                .select("s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment")
                .topN(100, desc("s_acctbal"), asc("n_name"), asc("s_name"), asc("p_partkey"));
    }

    /** Q11. */
    static PlanBuilder importantStock(LoadedTables tables) {
        PlanBuilder stock =
                tables.scan("partsupp").join(suppliersOf(tables, nation(tables, "GERMANY")), "ps_suppkey", "s_suppkey");
        Aggregate value = sum(col("ps_supplycost").times(col("ps_availqty")));
        PlanBuilder threshold = stock.aggregate(List.of(), value.as("total"))
                .project(col("total").times(new BigDecimal("0.0001")).as("threshold"));
        return stock.aggregate(List.of("ps_partkey"), value.as("value"))
                .crossJoin(threshold)
                .filter(col("value").gt(col("threshold")))
                .select("ps_partkey", "value")
                .orderBy(desc("value"));
    }

    /** Q15. The subquery reads the same view as the query, so it is decorrelated into a window over that view. */
    static PlanBuilder topSupplier(LoadedTables tables) {
        PlanBuilder revenue = tables.scan("lineitem")
                .filter(within("l_shipdate", LocalDate.of(1996, 1, 1), 3))
                .aggregate(List.of("l_suppkey"), sum(DISCOUNTED_PRICE).as("total_revenue"));
        PlanBuilder highest = revenue.window(
                        List.of(), List.of(), over(max(col("total_revenue"))).as("highest"))
                .filter(col("total_revenue").eq(col("highest")));
        return tables.scan("supplier")
                .join(highest, "s_suppkey", "l_suppkey")
                .select("s_suppkey", "s_name", "s_address", "s_phone", "total_revenue")
                .orderBy(asc("s_suppkey"));
    }

    /** Q17. */
    static PlanBuilder smallQuantityRevenue(LoadedTables tables) {
        PlanBuilder parts = tables.scan("part")
                .filter(col("p_brand").eq("Brand#23").and(col("p_container").eq("MED BOX")));
        PlanBuilder items = tables.scan("lineitem").join(parts, "l_partkey", "p_partkey");
        return tables.scan("lineitem")
                .aggregate(List.of("l_partkey"), avg(col("l_quantity")).as("mean_quantity"))
                .join(items, "l_partkey", "l_partkey")
                .filter(col("l_quantity").lt(col("mean_quantity").times(new BigDecimal("0.2"))))
                .aggregate(List.of(), sum(col("l_extendedprice")).as("total"))
                .project(ratio(col("total"), lit(7)).as("avg_yearly"));
    }

    /** Q20. */
    static PlanBuilder partPromotion(LoadedTables tables) {
        PlanBuilder parts = tables.scan("part").filter(col("p_name").like("forest%"));
        PlanBuilder stock = tables.scan("partsupp").join(Join.semi(parts).on("ps_partkey", "p_partkey"));
        PlanBuilder excess = tables.scan("lineitem")
                .filter(within("l_shipdate", LocalDate.of(1994, 1, 1), 12))
                .aggregate(
                        List.of("l_partkey", "l_suppkey"),
                        sum(col("l_quantity")).as("shipped"))
                .join(stock, List.of("l_partkey", "l_suppkey"), List.of("ps_partkey", "ps_suppkey"))
                .filter(col("ps_availqty").gt(col("shipped").times(new BigDecimal("0.5"))));
        return excess.join(Join.rightSemi(suppliersOf(tables, nation(tables, "CANADA")))
                        .on("ps_suppkey", "s_suppkey"))
                .select("s_name", "s_address")
                .orderBy(asc("s_name"));
    }
}
