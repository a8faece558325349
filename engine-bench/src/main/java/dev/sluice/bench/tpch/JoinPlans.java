package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.DISCOUNTED_PRICE;
import static dev.sluice.bench.tpch.Terms.ratio;
import static dev.sluice.bench.tpch.Terms.within;
import static dev.sluice.dsl.Expressions.and;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.not;
import static dev.sluice.dsl.Expressions.or;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.Expressions.when;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import java.time.LocalDate;
import java.util.List;

/** The queries that join up to four tables and have no subquery. Each join builds on the side that has fewer rows once filtered. */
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

    /** Q13. */
    static PlanBuilder customerDistribution(LoadedTables tables) {
        return tables.scan("orders")
                .filter(not(col("o_comment").like("%special%requests%")))
                .join(Join.right(tables.scan("customer")).on("o_custkey", "c_custkey"))
                .aggregate(List.of("c_custkey"), count(col("o_orderkey")).as("c_count"))
                .aggregate(List.of("c_count"), count().as("custdist"))
                .orderBy(desc("custdist"), desc("c_count"));
    }

    /** Q14. */
    static PlanBuilder promotionEffect(LoadedTables tables) {
        PlanBuilder items = tables.scan("lineitem").filter(within("l_shipdate", LocalDate.of(1995, 9, 1), 1));
        Expression promoted =
                when(col("p_type").like("PROMO%"), DISCOUNTED_PRICE).otherwise(0);
        return tables.scan("part")
                .join(items, "p_partkey", "l_partkey")
                .aggregate(
                        List.of(),
                        sum(promoted).as("promoted"),
                        sum(DISCOUNTED_PRICE).as("total"))
                .project(ratio(col("promoted").times(100), col("total")).as("promo_revenue"));
    }

    /** Q19. Each table is first filtered by what the three alternatives imply for it alone. */
    static PlanBuilder discountedRevenue(LoadedTables tables) {
        Expression small = partKind("Brand#12", 5, "SM CASE", "SM BOX", "SM PACK", "SM PKG");
        Expression medium = partKind("Brand#23", 10, "MED BAG", "MED BOX", "MED PKG", "MED PACK");
        Expression large = partKind("Brand#34", 15, "LG CASE", "LG BOX", "LG PACK", "LG PKG");
        Expression quantity = col("l_quantity");
        return tables.scan("lineitem")
                .filter(and(
                        col("l_shipmode").in("AIR", "AIR REG"),
                        col("l_shipinstruct").eq("DELIVER IN PERSON"),
                        quantity.between(1, 30)))
                .join(tables.scan("part").filter(or(small, medium, large)), "l_partkey", "p_partkey")
                .filter(or(
                        small.and(quantity.between(1, 11)),
                        medium.and(quantity.between(10, 20)),
                        large.and(quantity.between(20, 30))))
                .aggregate(List.of(), sum(DISCOUNTED_PRICE).as("revenue"));
    }

    private static Expression partKind(String brand, int largestSize, String... containers) {
        return and(
                col("p_brand").eq(brand),
                col("p_container").in(List.of(containers)),
                col("p_size").between(1, largestSize));
    }
}
