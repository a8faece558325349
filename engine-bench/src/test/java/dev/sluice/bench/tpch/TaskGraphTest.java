package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.Terms.DISCOUNTED_PRICE;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.Query;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.SortKey;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** Q3 as a host's coordinator would run it: ten tasks that know of each other only through their splits. */
class TaskGraphTest {
    private static final int WORKERS = 3;
    private static final LocalDate DAY = LocalDate.of(1995, 3, 15);
    private static final List<String> GROUP = List.of("l_orderkey", "o_orderdate", "o_shippriority");
    private static final Aggregate REVENUE = sum(DISCOUNTED_PRICE).as("revenue");
    private static final SortKey[] ORDER = {desc("revenue"), asc("o_orderdate")};

    private final Engine engine = Engine.builder().threads(3).build();
    private final OutputBuffers buffers = OutputBuffers.create();
    private final List<Task> tasks = new ArrayList<>();

    @Test
    void shippingPriorityOverManyTasksEqualsOneTaskAndDuckDb() throws IOException, InterruptedException, SQLException {
        try (LoadedTables tables = new LoadedTables(TpchGenerator.dataSet(new BigDecimal("0.01")));
                engine;
                buffers) {
            Query query = TpchQueries.query(3, tables);

            List<List<Object>> rows = runGraph(tables);

            assertThat(rows).hasSize(10).isEqualTo(duckDbRows(tables, query.sql()));
            try (Task single = engine.newTask(query.plan())) {
                assertThat(rows).isEqualTo(single.toRows());
            }
            assertThat(tasks).hasSize(10).allMatch(task -> task.completion().join() == TaskState.FINISHED);
            assertThat(engine.memory().usedBytes()).isZero();
        }
    }

    private List<List<Object>> runGraph(LoadedTables tables) {
        PlanBuilder customers = tables.scan("customer")
                .filter(col("c_mktsegment").eq("BUILDING"))
                .select("c_custkey");
        PlanBuilder orders = tables.scan("orders")
                .filter(col("o_orderdate").lt(DAY))
                .select("o_orderkey", "o_custkey", "o_orderdate", "o_shippriority");
        PlanBuilder items = tables.scan("lineitem")
                .filter(col("l_shipdate").gt(DAY))
                .select("l_orderkey", "l_extendedprice", "l_discount");
        PlanBuilder partial = read(items, "items")
                .join(
                        read(orders, "orders").join(read(customers, "customers"), "o_custkey", "c_custkey"),
                        "l_orderkey",
                        "o_orderkey")
                .partialAggregate(GROUP, REVENUE);
        PlanBuilder sorted = read(partial, "join")
                .finalAggregate(GROUP, REVENUE)
                .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority")
                .partialOrderBy(ORDER)
                .localMerge(ORDER);

        producer("customers", customers.broadcastOutput(WORKERS));
        producer("orders", orders.partitionedOutput(WORKERS, "o_orderkey"));
        producer("items", items.partitionedOutput(WORKERS, "l_orderkey"));
        for (int worker = 0; worker < WORKERS; worker++) {
            Task join = producer("join" + worker, partial.partitionedOutput(WORKERS, "o_orderdate"));
            for (String input : List.of("customers", "orders", "items")) {
                join.addSplit(input, RemoteSplit.of(buffers, input, worker));
                join.noMoreSplits(input);
            }
            feedFromEveryWorker(producer("total" + worker, sorted.partitionedOutput(1)), "join", worker);
        }
        tasks.forEach(task -> task.start(2));

        Task top = engine.newTask(PlanBuilder.mergeExchange(sorted.outputType(), "total", ORDER)
                .limit(10)
                .build());
        tasks.add(top);
        feedFromEveryWorker(top, "total", 0);
        return top.toRows();
    }

    private static PlanBuilder read(PlanBuilder produced, String input) {
        return PlanBuilder.exchange(produced.outputType(), input);
    }

    private Task producer(String name, PlanBuilder plan) {
        Task task = buffers.newTask(engine, name, plan.build());
        tasks.add(task);
        return task;
    }

    private void feedFromEveryWorker(Task task, String stage, int destination) {
        for (int worker = 0; worker < WORKERS; worker++) {
            task.addSplit(stage, RemoteSplit.of(buffers, stage + worker, destination));
        }
        task.noMoreSplits(stage);
    }

    private static List<List<Object>> duckDbRows(LoadedTables tables, String sql) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("access_mode", "read_only");
        settings.setProperty("autoinstall_known_extensions", "false");
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:duckdb:" + tables.dataSet().database(), settings);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(List.of(result.getObject(1), result.getObject(2), result.getObject(3), result.getObject(4)));
            }
            return rows;
        }
    }
}
