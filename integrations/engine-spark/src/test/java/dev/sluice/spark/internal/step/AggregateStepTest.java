package dev.sluice.spark.internal.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.spark.LocalSpark;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.SparkErrors;
import dev.sluice.spark.internal.expression.Unsupported;
import dev.sluice.spark.internal.rows.InputTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.SparkArithmeticException;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** Runs the aggregates of a plan one after another, some in Spark and some in Sluice, and compares with Spark alone. */
class AggregateStepTest {
    /** Group 0 has only nulls. The doubles are quarters, whose sum is the same in any order. */
    private static final String ROWS = """
            (select nullif(id % 7, 6) k, concat('é', id % 3) name, id,
                    if(id % 7 = 0 or id % 5 = 0, null, id * 37 % 101 - 50) n,
                    cast(n as int) i, cast(n / 7 as decimal(12,2)) money, cast(n / 7 as decimal(7,2)) small,
                    cast(n as decimal(3,0)) * 1234567890123456789012.3456 wide, n / 4 d, cast(n / 4 as float) f,
                    date_add(date '1500-01-01', i) day,
                    case id % 7 when 1 then -0.0d when 2 then double('NaN') when 3 then 1.7e308d when 4 then 0.0d
                                when 5 then if(id < 9, double('NaN'), double('-inf')) end odd
             from range(0, 300, 1, 1))""";

    private static final String CALLS = """
            count(*), count(n), count(n, odd), sum(n), sum(i), sum(money), sum(small), sum(d), sum(f), sum(odd),
            avg(n), avg(money), avg(small), avg(f), min(money), max(day), min(odd), max(odd), min(f), max(if(k = 1, float(odd), f)), bool_or(n > 40),
            sum(money) filter (where n > 45), avg(money) filter (where n > 45), sum(100 div n) filter (where n <> 0)""";

    private final Engine engine = Engine.create();
    private final SparkSession spark = (SparkSession) LocalSpark.session().newSession();

    @AfterEach
    void close() {
        engine.close();
    }

    @Test
    void eitherHalfMayRunInSpark() {
        assertSame("select k, " + CALLS + ", sum(wide), avg(wide) from " + ROWS + " group by k");
    }

    @Tag("spark-full")
    @ParameterizedTest
    @ValueSource(strings = {"", "where id < 0", "where k = 0"})
    void withoutKeysThereIsOneRow(String filter) {
        assertSame("select " + CALLS + " from " + ROWS + filter);
    }

    @Tag("spark-full")
    @Test
    void distinctMixesModes() {
        assertSame("select name, count(distinct n), sum(distinct n), avg(money), sum(money), count(*) from " + ROWS
                + " group by name");
    }

    @Tag("spark-full")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "select distinct name, k from %s",
                "select 1 from %s group by k",
                "select 1 from %s having true",
                "select odd, count(*) from %s group by odd",
                "select count(distinct odd) from %s",
                "select k, count(distinct k), max(n) from %s group by k",
                "select k + 1, k + 1, sum(n) / count(n), sum(n) from %s group by k + 1",
                "select k, name, grouping(k), sum(money) from %s group by rollup(k, name)"
            })
    void keysAndResultsMayBeExpressions(String query) {
        assertSame(query.formatted(ROWS));
    }

    @Tag("spark-full")
    @Test
    void withoutAnsiAnIntegerSumWraps() {
        spark.conf().set("spark.sql.ansi.enabled", false);
        assertSame("select k, sum(id + 9000000000000000000), " + CALLS + " from " + ROWS + " group by k");
    }

    @Tag("spark-full")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(id + 9000000000000000000)",
                "sum(cast(id + 9e37bd as decimal(38,0)))",
                "avg(cast(id + 9e33bd as decimal(38,4)))"
            })
    void aSumThatOverflowsFailsAsInSpark(String call) {
        List<HashAggregateExec> stages = stages("select " + call + " from " + ROWS + " group by k");
        for (int inSluice = 0; inSluice < 1 << stages.size(); inSluice++) {
            int chosen = inSluice;
            assertThatThrownBy(() -> run(stages, input(stages), chosen))
                    .isInstanceOf(SparkArithmeticException.class)
                    .hasMessageStartingWith("[ARITHMETIC_OVERFLOW]");
        }
    }

    @Tag("spark-full")
    @Test
    void completeModeTakesRowsAndGivesResults() {
        List<HashAggregateExec> stages =
                stages("select k, avg(money), sum(money), count(n) from " + ROWS + " group by k");
        HashAggregateExec first = stages.get(0);
        HashAggregateExec last = stages.get(stages.size() - 1);
        List<AggregateExpression> calls = asJava(first.aggregateExpressions()).stream()
                .map(call ->
                        call.copy(call.aggregateFunction(), Complete$.MODULE$, false, call.filter(), call.resultId()))
                .toList();
        HashAggregateExec complete = new HashAggregateExec(
                Option.empty(),
                false,
                Option.empty(),
                first.groupingExpressions(),
                asScala(calls).toSeq(),
                last.aggregateAttributes(),
                0,
                last.resultExpressions(),
                first.child());
        List<InternalRow> rows = input(stages);

        assertThat(run(List.of(complete), rows, 1))
                .isEqualTo(run(List.of(complete), rows, 0))
                .hasSize(7);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stddev(d)  | true  | the aggregate stddev_samp is not supported
            try_sum(n) | true  | the aggregate try_sum is not supported
            sum(wide)  | false | sum of DECIMAL(30,4) is supported only in ANSI mode
            """)
    void whatIsNotMatchedStaysInSpark(String call, boolean ansi, String reason) {
        spark.conf().set("spark.sql.ansi.enabled", ansi);
        for (HashAggregateExec stage : stages("select " + call + " from " + ROWS)) {
            assertThatThrownBy(() -> inSluice(stage, List.of()))
                    .isInstanceOf(Unsupported.class)
                    .hasMessage(reason);
        }
    }

    @Tag("spark-full")
    @Test
    void aSubqueryMayStandInACallOrAResult() {
        String two = "(select max(id) from range(3))";
        SparkPlan plan = LocalSpark.assertSame("select name, sum(money / " + two + ") + " + two
                + ", count(distinct n), avg(small) filter (where n > " + two + ") from " + ROWS + " group by name");

        assertThat(LocalSpark.nodeNames(plan)).doesNotContain("HashAggregate");
    }

    private void assertSame(String query) {
        List<HashAggregateExec> stages = stages(query);
        List<InternalRow> rows = input(stages);
        List<String> expected = run(stages, rows, 0);
        assertThat(expected).isNotEmpty();
        for (int inSluice : List.of(0b0101, 0b1010, 0b1111)) {
            assertThat(run(stages, rows, inSluice))
                    .as("with the stages %s in Sluice", Integer.toBinaryString(inSluice))
                    .isEqualTo(expected);
        }
    }

    /** The first to run comes first. The plan has no exchanges yet, and the plugin has not seen it. */
    private List<HashAggregateExec> stages(String query) {
        List<HashAggregateExec> stages = new ArrayList<>();
        SparkPlan plan = spark.sql(query).queryExecution().sparkPlan();
        while (plan instanceof HashAggregateExec stage) {
            stages.add(0, stage);
            plan = stage.child();
        }
        return stages;
    }

    private static List<InternalRow> input(List<HashAggregateExec> stages) {
        return List.of(stages.get(0).child().executeCollect());
    }

    /** A stage runs in Sluice if its bit is set. The first takes its rows in two parts, so that the next has buffers to merge. */
    private List<String> run(List<HashAggregateExec> stages, List<InternalRow> input, int inSluice) {
        List<InternalRow> rows = input;
        for (int i = 0; i < stages.size(); i++) {
            int cut = rows.size() / 10;
            List<List<InternalRow>> parts = i == 0 && stages.size() > 1
                    ? List.of(rows.subList(0, cut), rows.subList(cut, rows.size()))
                    : List.of(rows);
            rows = new ArrayList<>();
            for (List<InternalRow> part : parts) {
                rows.addAll((inSluice >> i & 1) == 1 ? inSluice(stages.get(i), part) : inSpark(stages.get(i), part));
            }
        }
        StructType type = stages.get(stages.size() - 1).schema();
        return rows.stream().map(row -> row.toSeq(type).mkString(", ")).sorted().toList();
    }

    private List<InternalRow> inSpark(HashAggregateExec stage, List<InternalRow> rows) {
        return spark.withActive(() -> {
            SparkPlan scan = new CoalesceExec(
                    1,
                    new LocalTableScanExec(stage.child().output(), asScala(rows).toSeq(), Option.empty(), false));
            return List.of(stage.withNewChildren(asScala(List.of(scan)).toSeq()).executeCollect());
        });
    }

    private List<InternalRow> inSluice(HashAggregateExec stage, List<InternalRow> rows) {
        Step step = SerializationUtils.roundtrip(AggregateStep.of(stage));
        PlanBuilder plan =
                step.after(PlanBuilder.scan(InputTable.ofRows(stage.child().output(), asScala(rows.iterator()))));
        RowType type = plan.outputType();
        assertThat(type).isEqualTo(Attributes.rowType(stage.output()));
        try (Task task = engine.newTask(plan.build())) {
            return task.toRows().stream()
                    .<InternalRow>map(row -> new GenericInternalRow(asJava(stage.output()).stream()
                            .map(column -> CatalystTypeConverters.createToCatalystConverter(column.dataType())
                                    .apply(row.get(type.indexOf(Attributes.name(column)))))
                            .toArray()))
                    .toList();
        } catch (SluiceException e) {
            throw SparkErrors.of(e);
        }
    }
}
