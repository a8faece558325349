package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** One Spark in this JVM, on loopback and with the plugin, which all tests share since it is slow to start. */
public final class LocalSpark {
    private static SparkSession session;

    private LocalSpark() {}

    public static synchronized SparkSession session() {
        if (session == null) {
            session = SparkSession.builder()
                    .master("local[2]")
                    .config("spark.driver.host", "127.0.0.1")
                    .config("spark.driver.bindAddress", "127.0.0.1")
                    .config("spark.ui.enabled", false)
                    .config("spark.memory.offHeap.enabled", true)
                    .config("spark.memory.offHeap.size", "256m")
                    .config("spark.unsafe.exceptionOnMemoryLeak", true)
                    .config("spark.sql.shuffle.partitions", 3)
                    .config(
                            "spark.sql.warehouse.dir",
                            Path.of("target", "warehouse").toAbsolutePath().toString())
                    .config("spark.sql.extensions", SluiceExtensions.class.getName())
                    .getOrCreate();
        }
        return session;
    }

    /** Checks that the query gives the same rows, in any order, with the plugin as without. Returns the plan that ran with it. */
    public static SparkPlan assertSame(String sql) {
        return compare(sql, false);
    }

    public static SparkPlan assertSameInOrder(String sql) {
        return compare(sql, true);
    }

    /** Does something with some settings, given as keys and values by turns, and then puts the old ones back. */
    public static <T> T with(Supplier<T> action, String... settings) {
        Map<String, String> old = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            old.put(settings[i], session().conf().get(settings[i], null));
            session().conf().set(settings[i], settings[i + 1]);
        }
        try {
            return action.get();
        } finally {
            old.forEach((key, value) -> {
                if (value == null) {
                    session().conf().unset(key);
                } else {
                    session().conf().set(key, value);
                }
            });
        }
    }

    /** Every node of a plan that has run, those of its stages and subqueries too. */
    public static List<SparkPlan> nodes(SparkPlan plan) {
        List<SparkPlan> below = new ArrayList<>(asJava(plan.children()));
        below.addAll(asJava(plan.subqueries()));
        if (plan instanceof AdaptiveSparkPlanExec adaptive) {
            below.add(adaptive.executedPlan());
        } else if (plan instanceof QueryStageExec stage) {
            below.add(stage.plan());
        }
        List<SparkPlan> nodes = new ArrayList<>(List.of(plan));
        below.forEach(node -> nodes.addAll(nodes(node)));
        return nodes;
    }

    public static List<String> nodeNames(SparkPlan plan) {
        return nodes(plan).stream().map(node -> node.nodeName().strip()).toList();
    }

    private static SparkPlan compare(String sql, boolean inOrder) {
        List<String> expected = with(() -> text(session().sql(sql), inOrder), "spark.sluice.enabled", "false");
        Dataset<Row> query = session().sql(sql);
        assertThat(text(query, inOrder)).as(sql).isEqualTo(expected);
        return query.queryExecution().executedPlan();
    }

    /** As text, which tells the two zeros and a decimal's scales apart. */
    private static List<String> text(Dataset<Row> query, boolean inOrder) {
        Stream<String> rows = query.collectAsList().stream()
                .map(row -> Arrays.deepToString(asJava(row.toSeq()).toArray()));
        return (inOrder ? rows : rows.sorted()).toList();
    }
}
