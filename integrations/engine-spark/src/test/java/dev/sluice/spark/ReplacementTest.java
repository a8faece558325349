package dev.sluice.spark;

import static dev.sluice.spark.LocalSpark.assertSame;
import static dev.sluice.spark.LocalSpark.assertSameInOrder;
import static dev.sluice.spark.LocalSpark.nodeNames;
import static dev.sluice.spark.LocalSpark.nodes;
import static dev.sluice.spark.LocalSpark.session;
import static dev.sluice.spark.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplacementTest {
    @BeforeAll
    static void tables(@TempDir Path folder) {
        table(folder, "big", """
                SELECT id, nullif(id % 41, 7) AS k, concat('é', id % 13) AS s, id % 3 = 0 AS flag, CAST(id % 100 AS TINYINT) AS tiny,
                       CAST(id AS SMALLINT) AS small, CAST(id / 7 AS FLOAT) AS f, element_at(array(0d, -0d, double('NaN'), null, 1.5d), int(id % 5) + 1) AS d,
                       CAST(id / 8 AS DECIMAL(9,3)) AS d9, CAST(id AS DECIMAL(18,2)) AS d18, CAST(nullif(id, 3) * 1e25BD AS DECIMAL(38,4)) AS d38,
                       date_add(DATE'1969-12-01', int(id)) AS day, timestamp_micros(id) AS at, CAST(timestamp_seconds(id) AS TIMESTAMP_NTZ) AS local,
                       unhex(hex(nullif(id, 5))) AS bytes
                FROM range(0, 300, 1, 2)""");
        table(
                folder,
                "little",
                "SELECT id AS n, nullif(id % 30 + 25, 26) AS j, concat('é', id) AS t FROM range(0, 40, 1, 1)");
    }

    private static void table(Path folder, String name, String sql) {
        String path = folder.resolve(name).toString();
        with(
                () -> {
                    session().sql(sql).write().parquet(path);
                    return null;
                },
                "spark.sluice.enabled",
                "false",
                "spark.sql.parquet.outputTimestampType",
                "TIMESTAMP_MICROS");
        session().read().parquet(path).createOrReplaceTempView(name);
    }

    @Test
    void everyTypeGoesToSparkAndComesBackThroughAShuffle() {
        SparkPlan plan = assertSameInOrder(
                "SELECT *, id AS again, id FROM big WHERE id <> 4 ORDER BY d DESC NULLS FIRST, k NULLS LAST, s DESC, id % 7, id");

        assertThat(nodeNames(plan))
                .contains("SluiceSort", "SluiceFilter", "SluiceScan")
                .doesNotContain("Sort", "RowToColumnar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MERGE(little)", "SHUFFLE_HASH(little)", "SHUFFLE_HASH(big)", "BROADCAST(little)"})
    @Tag("spark-full")
    void everyTypeOfJoinIsAHashJoin(String hint) {
        String joins = Stream.of(
                        "id, n FROM big JOIN little ON k = j AND id > n * 3",
                        "id, n FROM big LEFT JOIN little ON k + 1 = j AND id > n * 3",
                        "id, n FROM little RIGHT JOIN big ON s = t AND k = n",
                        "id, 0 FROM big SEMI JOIN little ON k <=> j",
                        "id, 0 FROM big ANTI JOIN little ON k = j AND id > n * 3")
                .map(join -> "SELECT /*+ " + hint + " */ " + join)
                .collect(Collectors.joining(" UNION ALL "));

        SparkPlan plan = assertSame("SELECT /*+ REPARTITION(2) */ * FROM (" + joins + ")");

        assertThat(nodeNames(plan)).filteredOn("SluiceHashJoin"::equals).hasSizeGreaterThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"big %s JOIN little", "little %s JOIN big"})
    @Tag("spark-full")
    void aMergeJoinBuildsWhicheverSideIsSmaller(String sides) {
        String first = sides.startsWith("big") ? "id" : "n";
        String joins = Stream.of("LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
                .map(type -> "SELECT count(*), count(%s), sum(%s) FROM %s ON k = j AND id > n * 3"
                        .formatted(first, first, sides.formatted(type)))
                .collect(Collectors.joining(" UNION ALL "));

        SparkPlan plan = with(() -> assertSame(joins), "spark.sql.autoBroadcastJoinThreshold", "-1");

        assertThat(nodeNames(plan)).filteredOn("SluiceHashJoin"::equals).hasSize(5);
        assertThat(nodeNames(plan)).doesNotContain("Sort", "SluiceSort", "SortMergeJoin");
    }

    @Test
    void subqueriesRunWithoutAdaptiveExecutionToo() {
        SparkPlan plan = with(() -> assertSame("""
                SELECT 1, count(*) FROM big WHERE k NOT IN (SELECT j FROM little) UNION ALL
                SELECT 2, count(*) FROM big WHERE k NOT IN (SELECT j FROM little WHERE j > 30) UNION ALL
                SELECT 3, count(*) FROM big WHERE k NOT IN (SELECT j FROM little WHERE j > 99) UNION ALL
                SELECT 4, count(*) FROM big WHERE id < 9 OR EXISTS (SELECT 1 FROM little WHERE j = k) UNION ALL
                SELECT 5, count(*) FROM big WHERE id > (SELECT max(n) FROM little)"""), "spark.sql.adaptive.enabled", "false");

        assertThat(nodeNames(plan)).filteredOn("SluiceHashJoin"::equals).hasSize(4);
        assertThat(nodeNames(plan)).doesNotContain("Filter", "HashAggregate");
    }

    @Test
    void everyTypeCrossesAShuffleInPages() {
        SparkPlan toSpark = assertSame(
                "SELECT *, spark_partition_id() FROM (SELECT /*+ REPARTITION(5, s, d, d38, f, k) */ * FROM big)");
        SparkPlan toSluice = assertSame(
                "SELECT * FROM (SELECT *, id * 30000000000000000, (id - 150) * 60000000000000000 FROM big) DISTRIBUTE BY flag SORT BY id");

        assertThat(nodeNames(toSpark)).contains("PagedExchange");
        assertThat(nodeNames(toSluice)).contains("PagedExchange", "SluiceSort");
    }

    @Test
    @Tag("spark-full")
    void adaptiveExecutionDoesNotTakeOnePageForOneRow() {
        SparkPlan plan = assertSameInOrder(
                "SELECT DISTINCT j FROM (SELECT /*+ REPARTITION(3, zero) */ j, n div 100 AS zero FROM little) ORDER BY j DESC");

        assertThat(nodeNames(plan)).contains("PagedExchange");
    }

    @Test
    @Tag("spark-full")
    void adaptiveExecutionSplitsASkewedPartitionOfPages() {
        SparkPlan plan = with(
                () -> assertSame(
                        "SELECT id, n FROM big LEFT JOIN little ON if(id % 10 < 9, 1, id) = n DISTRIBUTE BY id"),
                "spark.sql.autoBroadcastJoinThreshold",
                "-1",
                "spark.sql.adaptive.forceOptimizeSkewedJoin",
                "true",
                "spark.sql.adaptive.advisoryPartitionSizeInBytes",
                "1",
                "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
                "1",
                "spark.sql.adaptive.skewJoin.skewedPartitionFactor",
                "1");

        assertThat(nodes(plan)).anyMatch(node -> node instanceof AQEShuffleReadExec read && read.hasSkewedPartition());
        assertThat(nodeNames(plan)).contains("SluiceHashJoin", "PagedExchange").doesNotContain("Exchange");
    }

    @Test
    void sparkRunsAStageAgainWhoseOutputIsLost() {
        JavaRDD<Long> counts = session()
                .sql("SELECT count(*) FROM big GROUP BY flag")
                .queryExecution()
                .toRdd()
                .toJavaRDD()
                .map(row -> row.getLong(0));
        List<File> written = asJava(
                        SparkEnv.get().blockManager().diskBlockManager().getAllFiles())
                .stream()
                .filter(file -> file.getName().matches("shuffle_.*\\.data"))
                .toList();

        assertThat(written).isNotEmpty().allMatch(File::delete);
        assertThat(counts.collect()).containsExactlyInAnyOrder(100L, 200L);
    }

    @Test
    @Tag("spark-full")
    void onlyEqualStagesAreShared() {
        SparkPlan plan = assertSame("""
                SELECT k, count(*) FROM big WHERE id > 10 GROUP BY k UNION ALL
                SELECT k, count(*) FROM big WHERE id > 10 GROUP BY k UNION ALL
                SELECT k, count(*) FROM big WHERE id > 200 GROUP BY k""");

        assertThat(nodeNames(plan)).containsOnlyOnce("ReusedExchange");
    }

    @Test
    void aJoinStaysInSparkWhereItsOrderIsReliedOn() {
        SparkPlan plan = assertSame(
                "SELECT /*+ MERGE(little) */ k, count(*) OVER (PARTITION BY k) FROM big JOIN little ON k = j");

        assertThat(nodeNames(plan)).contains("SortMergeJoin", "SluiceSort").doesNotContain("SluiceHashJoin");
    }

    @Test
    @Tag("spark-full")
    void aQueryThatAsksForFileNamesStaysInSpark() {
        SparkPlan plan = assertSame("SELECT id, input_file_name() FROM big WHERE k > 3");

        assertThat(nodeNames(plan)).noneMatch(name -> name.startsWith("Sluice"));
    }

    @Test
    void explainSaysWhatStaysInSparkAndWhyBeforeAnythingRuns() {
        String text = session()
                .sql(
                        "EXPLAIN SELECT array(count(*)) FROM (SELECT k FROM big LIMIT 5) JOIN (SELECT id % 3 AS k FROM range(9)) USING (k)")
                .first()
                .getString(0);

        assertThat(text.substring(text.indexOf("== Extended Information (Sluice) ==")))
                .contains("SluiceScan", "SluiceHashJoin")
                .contains("HashAggregate stays in Spark: the type ARRAY<BIGINT> is not supported")
                .contains("LocalLimit stays in Spark: Sluice does not replace this operator")
                .contains("Filter stays in Spark: between Spark's operators");
    }

    @Test
    void rowsAndTimesAreSparksMetrics() {
        SparkPlan plan = assertSame("SELECT /*+ BROADCAST(little) */ n FROM big JOIN little ON id = n * 10");

        SparkPlan task = nodes(plan).stream()
                .filter(node -> node.nodeName().equals("SluiceTask"))
                .findFirst()
                .orElseThrow();
        assertThat(task.longMetric("numOutputRows").value()).isEqualTo(30);
        assertThat(task.longMetric("numJoinedRows").value()).isEqualTo(30);
        assertThat(task.longMetric("joinTime").value()).isPositive();
        assertThat(task.longMetric("sortTime").isZero()).isTrue();
    }

    @Test
    @Tag("spark-full")
    void aSortThatOutgrowsItsGrantSpills() {
        Dataset<Row> query = session()
                .sql("SELECT id, concat(repeat('x', 600), id) AS text FROM range(0, 150000, 1, 1) SORT BY id DESC");

        List<Long> ids = query.queryExecution()
                .toRdd()
                .toJavaRDD()
                .map(row -> row.getLong(0))
                .collect();

        assertThat(ids).hasSize(150_000).startsWith(149_999L).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(nodes(query.queryExecution().executedPlan()))
                .filteredOn(node -> node.nodeName().equals("SluiceTask"))
                .singleElement()
                .satisfies(
                        task -> assertThat(task.longMetric("spillSize").value()).isPositive());
    }

    @Test
    @Tag("spark-full")
    void theSortsOfManyMergeJoinsSpillForEachOther() {
        String joins = IntStream.range(1, 10)
                .mapToObj(side -> " JOIN wide w%d ON w0.k = w%d.k".formatted(side, side))
                .collect(Collectors.joining());
        Dataset<Row> query = session()
                .sql("WITH wide AS (SELECT -id AS k, concat(repeat('x', 600), id) AS text FROM range(0, 15000, 1, 2)) "
                        + "SELECT * FROM wide w0" + joins);

        long rows = with(
                () -> query.queryExecution()
                        .toRdd()
                        .toJavaRDD()
                        .filter(row -> row.getUTF8String(1).equals(row.getUTF8String(19)))
                        .count(),
                "spark.sql.autoBroadcastJoinThreshold",
                "-1",
                "spark.sql.shuffle.partitions",
                "1");

        assertThat(rows).isEqualTo(15_000);
        assertThat(nodeNames(query.queryExecution().executedPlan()))
                .filteredOn("SluiceSort"::equals)
                .hasSize(10);
        assertThat(nodes(query.queryExecution().executedPlan()))
                .anyMatch(node -> node.nodeName().equals("SluiceTask")
                        && node.longMetric("spillSize").value() > 0);
    }

    @Test
    void aMergeJoinThatEndsEarlyGivesBackTheMemoryOfItsSorts() {
        Dataset<Row> query = session()
                .sql("SELECT /*+ MERGE(a) */ * FROM range(0, 99, 1, 1) a JOIN range(90, 99, 1, 1) b ON -a.id = -b.id");

        List<Long> rowsAndBytes = query.queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitions(rows -> List.of(
                                (long) asScala(rows).size(),
                                TaskContext.get().taskMemoryManager().getMemoryConsumptionForThisTask())
                        .iterator())
                .collect();

        assertThat(rowsAndBytes).containsExactly(9L, 0L);
        assertThat(nodeNames(query.queryExecution().executedPlan())).contains("SortMergeJoin", "SluiceSort");
    }

    @Test
    void aMergeJoinThatEndsLeavesTheSortsOfItsTwinAlone() {
        JavaRDD<Long> ids = session()
                .sql(
                        "SELECT /*+ MERGE(a) */ a.id FROM range(0, 99, 1, 1) a JOIN range(90, 99, 1, 1) b ON -a.id = -b.id")
                .javaRDD()
                .map(row -> row.getLong(0));

        List<Integer> counts = ids.zipPartitions(
                        ids,
                        (first, second) -> List.of(
                                        asScala(first).size(), asScala(second).size())
                                .iterator())
                .collect();

        assertThat(counts).containsExactly(9, 9);
    }

    @Test
    void anErrorOfSparksOwnInAnInputIsUnchanged() {
        assertThatThrownBy(() -> session()
                        .sql("SELECT id, raise_error('no ' || id) IS NULL FROM range(0, 1, 1, 1) SORT BY 2")
                        .collect())
                .isInstanceOfSatisfying(
                        SparkThrowable.class, e -> assertThat(e.getCondition()).isEqualTo("USER_RAISED_EXCEPTION"));
    }

    @Test
    void textThatIsNotUtf8IsAnErrorAndNoWrongAnswer() {
        assertThatThrownBy(() -> session()
                        .sql("SELECT CAST(unhex(hex(id)) AS STRING) AS s FROM range(250, 255, 1, 1) SORT BY s")
                        .collect())
                .hasMessageContaining("UTF-8");
    }
}
