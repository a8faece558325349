package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.nation;
import static dev.sluice.bench.tpch.Terms.suppliersOf;
import static dev.sluice.bench.tpch.Terms.within;
import static dev.sluice.dsl.Expressions.and;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.not;
import static dev.sluice.dsl.Expressions.substring;
import static dev.sluice.dsl.Expressions.sum;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import java.time.LocalDate;
import java.util.List;

/**
 * The queries with EXISTS or IN, which become semi and anti joins. Where the outer rows are fewer than the subquery's, they
 * are the build side, and their keys filter the subquery's scan.
 */
final class ExistencePlans {
    private static final Expression IS_LATE = col("l_receiptdate").gt(col("l_commitdate"));

    private ExistencePlans() {}

    /** Q4. */
    static PlanBuilder orderPriority(LoadedTables tables) {
        PlanBuilder orders = tables.scan("orders").filter(within("o_orderdate", LocalDate.of(1993, 7, 1), 3));
        return tables.scan("lineitem")
                .filter(IS_LATE)
                .join(Join.rightSemi(orders).on("l_orderkey", "o_orderkey"))
                .aggregate(List.of("o_orderpriority"), count().as("order_count"))
                .orderBy(asc("o_orderpriority"));
    }

    /** Q16. */
    static PlanBuilder partSuppliers(LoadedTables tables) {
        PlanBuilder parts = tables.scan("part")
                .filter(and(
                        col("p_brand").ne("Brand#45"),
                        not(col("p_type").like("MEDIUM POLISHED%")),
                        col("p_size").in(49, 14, 23, 45, 19, 3, 36, 9)));
        PlanBuilder complainedOf =
                tables.scan("supplier").filter(col("s_comment").like("%Customer%Complaints%"));
        return tables.scan("partsupp")
                .join(parts, "ps_partkey", "p_partkey")
                .join(Join.anti(complainedOf).onNullAware("ps_suppkey", "s_suppkey"))
                .aggregate(
                        List.of("p_brand", "p_type", "p_size"),
                        count(col("ps_suppkey")).distinct().as("supplier_cnt"))
                .orderBy(desc("supplier_cnt"), asc("p_brand"), asc("p_type"), asc("p_size"));
    }

    /** Q18. */
    static PlanBuilder largeVolumeCustomers(LoadedTables tables) {
        Aggregate quantity = sum(col("l_quantity")).as("quantity");
        PlanBuilder large = tables.scan("lineitem")
                .aggregate(List.of("l_orderkey"), quantity)
                .filter(col("quantity").gt(300));
        PlanBuilder orders = tables.scan("orders").join(Join.semi(large).on("o_orderkey", "l_orderkey"));
        PlanBuilder customers = tables.scan("customer").join(orders, "c_custkey", "o_custkey");
        return tables.scan("lineitem")
                .join(customers, "l_orderkey", "o_orderkey")
                .aggregate(List.of("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice"), quantity)
                .topN(100, desc("o_totalprice"), asc("o_orderdate"));
    }

    /** Q21. */
    static PlanBuilder waitingSuppliers(LoadedTables tables) {
        PlanBuilder lateItems = tables.scan("lineitem").filter(IS_LATE);
        PlanBuilder candidates = tables.scan("orders")
                .filter(col("o_orderstatus").eq("F"))
                .join(
                        lateItems.join(suppliersOf(tables, nation(tables, "SAUDI ARABIA")), "l_suppkey", "s_suppkey"),
                        "o_orderkey",
                        "l_orderkey")
                .select("o_orderkey", "s_suppkey", "s_name");
        Expression byAnother = col("l_suppkey").ne(col("s_suppkey"));
        PlanBuilder aloneLate = lateItems.join(
                Join.rightAnti(candidates).on("l_orderkey", "o_orderkey").where(byAnother));
        return tables.scan("lineitem")
                .join(Join.rightSemi(aloneLate).on("l_orderkey", "o_orderkey").where(byAnother))
                .aggregate(List.of("s_name"), count().as("numwait"))
                .topN(100, desc("numwait"), asc("s_name"));
    }

    /** Q22. */
    static PlanBuilder salesOpportunity(LoadedTables tables) {
        Expression countryCode = substring(col("c_phone"), 1, 2);
        Expression inCountries = countryCode.in("13", "31", "23", "29", "30", "18", "17");
        PlanBuilder mean = tables.scan("customer")
                .filter(col("c_acctbal").gt(0).and(inCountries))
                .aggregate(List.of(), avg(col("c_acctbal")).as("mean_balance"));
        PlanBuilder wealthy = tables.scan("customer")
                .filter(inCountries)
                .crossJoin(mean)
                .filter(col("c_acctbal").gt(col("mean_balance")));
        return tables.scan("orders")
                .join(Join.rightAnti(wealthy).on("o_custkey", "c_custkey"))
                .project(countryCode.as("cntrycode"), col("c_acctbal"))
                .aggregate(
                        List.of("cntrycode"),
                        count().as("numcust"),
                        sum(col("c_acctbal")).as("totacctbal"))
                .orderBy(asc("cntrycode"));
    }
}
