package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.DISCOUNTED_PRICE;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.sum;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.SortKey;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/**
 * Q3 or Q18 cut into stages, for one of three workers. Each runs every stage, scans a third of each table, and reads its own
 * destination of an earlier stage from all three. The coordinator merges the stage {@link #TOP}.
 */
final class Stages {
    static final int WORKERS = 3;
    static final String TOP = "top";

    record Stage(String name, PlanBuilder plan, List<String> inputs) {}

    final List<Stage> all = new ArrayList<>();
    final PlanBuilder merge;

    private final LoadedTables tables;
    private final int worker;

    Stages(int query, LoadedTables tables, int worker) {
        this.tables = tables;
        this.worker = worker;
        this.merge = query == 3 ? shippingPriority() : largeVolumeCustomers();
    }

    private PlanBuilder shippingPriority() {
        LocalDate day = LocalDate.of(1995, 3, 15);
        List<String> group = List.of("l_orderkey", "o_orderdate", "o_shippriority");
        Aggregate revenue = sum(DISCOUNTED_PRICE).as("revenue");
        PlanBuilder customers = shuffle(
                "customers",
                third("customer", "c_nationkey")
                        .filter(col("c_mktsegment").eq("BUILDING"))
                        .select("c_custkey"),
                "c_custkey");
        PlanBuilder orders = shuffle(
                "orders",
                third("orders", "o_orderkey")
                        .filter(col("o_orderdate").lt(day))
                        .select("o_orderkey", "o_custkey", "o_orderdate", "o_shippriority"),
                "o_custkey");
        PlanBuilder wanted = shuffle(
                "wanted", orders.join(customers, "o_custkey", "c_custkey"), "o_orderkey", "orders", "customers");
        PlanBuilder items = shuffle(
                "items",
                third("lineitem", "l_partkey")
                        .filter(col("l_shipdate").gt(day))
                        .select("l_orderkey", "l_extendedprice", "l_discount"),
                "l_orderkey");
        return top(
                items.join(wanted, "l_orderkey", "o_orderkey")
                        .aggregate(group, revenue)
                        .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority"),
                List.of("items", "wanted"),
                10,
                desc("revenue"),
                asc("o_orderdate"));
    }

    private PlanBuilder largeVolumeCustomers() {
        Aggregate quantity = sum(col("l_quantity")).as("quantity");
        List<String> order = List.of("l_orderkey");
        PlanBuilder large = shuffle(
                        "items", third("lineitem", "l_partkey").partialAggregate(order, quantity), "l_orderkey")
                .finalAggregate(order, quantity)
                .filter(col("quantity").gt(300));
        PlanBuilder orders = shuffle(
                "orders",
                third("orders", "o_custkey").select("o_orderkey", "o_custkey", "o_orderdate", "o_totalprice"),
                "o_orderkey");
        PlanBuilder customers = third("customer", "c_nationkey").select("c_custkey", "c_name");
        all.add(new Stage("customers", customers.broadcastOutput(WORKERS), List.of()));
        return top(
                PlanBuilder.exchange(customers.outputType(), "customers")
                        .join(orders.join(large, "o_orderkey", "l_orderkey"), "c_custkey", "o_custkey")
                        .select("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "quantity"),
                List.of("items", "orders", "customers"),
                100,
                desc("o_totalprice"),
                asc("o_orderdate"));
    }

    private PlanBuilder third(String table, String key) {
        return tables.scan(table).filter(col(key).modulo(WORKERS).eq(worker));
    }

    /** Adds a stage, and returns the start of a plan that reads it. */
    private PlanBuilder shuffle(String name, PlanBuilder plan, String key, String... inputs) {
        all.add(new Stage(name, plan.partitionedOutput(WORKERS, key), List.of(inputs)));
        return PlanBuilder.exchange(plan.outputType(), name);
    }

    private PlanBuilder top(PlanBuilder plan, List<String> inputs, int count, SortKey... order) {
        all.add(new Stage(TOP, plan.topN(count, order).partitionedOutput(1), inputs));
        return PlanBuilder.mergeExchange(plan.outputType(), TOP, order).limit(count);
    }
}
