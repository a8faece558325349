package dev.sluice.spark.internal.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.spark.internal.rows.HeapBatch;
import dev.sluice.spark.internal.rows.InputTable;
import dev.sluice.spark.internal.run.TaskBatches;
import dev.sluice.spark.internal.run.TaskMetrics;
import dev.sluice.spark.internal.scan.FilesTable;
import dev.sluice.spark.internal.scan.ParquetScans;
import dev.sluice.spark.internal.shuffle.ShuffledPages;
import dev.sluice.spark.internal.step.JoinStep;
import dev.sluice.spark.internal.step.Step;
import dev.sluice.spark.internal.step.Steps;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * Turns neighbouring {@link SluiceExec}s into an RDD. On Spark's driver.
 *
 * <p>Each input becomes an RDD with one {@link Table} in each partition, which reads nothing until it is scanned. Those are
 * zipped, so that a Spark task gets one table of each input, and makes its plan from them.
 */
final class Run {
    private static final ClassTag<Table> TABLE = ClassTag.apply(Table.class);

    /** Makes a part of the plan, on an executor. */
    private interface Recipe extends Serializable {
        PlanBuilder make(List<Table> inputs);
    }

    private final List<JavaRDD<Table>> inputs = new ArrayList<>();

    private Run() {}

    static RDD<ColumnarBatch> of(SparkPlan top, TaskMetrics metrics, LatestTask latest) {
        Run run = new Run();
        Recipe recipe = run.recipe(top);
        Seq<Attribute> output = top.output().toList();
        return run.inputs.stream()
                .reduce((first, second) ->
                        first.zipPartitions(second, (a, b) -> asJava(asScala(a).concat(() -> asScala(b)))))
                .orElseThrow()
                .mapPartitions(tables -> {
                    List<Table> inputs = asJava(asScala(tables).toList());
                    countFilesLeftToSpark(inputs, metrics);
                    PlanNode plan = recipe.make(inputs).build();
                    return asJava(latest.set(new TaskBatches(plan, new HeapBatch(output), metrics)));
                })
                .rdd();
    }

    private static void countFilesLeftToSpark(List<Table> inputs, TaskMetrics metrics) {
        for (Table input : inputs) {
            if (input instanceof FilesTable files) {
                TaskContext.get().addTaskCompletionListener((TaskCompletionListener)
                        ended -> metrics.addFilesLeftToSpark(files.filesReadBySpark()));
            }
        }
    }

    private Recipe recipe(SparkPlan plan) {
        if (!(plan instanceof SluiceExec node)) {
            return input(rowsOf(plan));
        }
        node.waitForSubqueries();
        if (node.operator() instanceof FileSourceScanExec scan) {
            return input(JavaRDD.fromRDD(ParquetScans.tables(scan), TABLE));
        }
        SparkPlan operator = Subqueries.withValues(node.operator());
        if (operator instanceof BroadcastHashJoinExec join) {
            return broadcastJoin(join);
        }
        if (operator instanceof BaseJoinExec join) {
            JoinStep step = new JoinStep(join, BuildSides.isLeft(join));
            Recipe left = recipe(operator.children().head());
            Recipe right = recipe(operator.children().last());
            return tables -> step.of(left.make(tables), right.make(tables));
        }
        Step step = Steps.of(operator);
        Recipe child = recipe(operator.children().head());
        return tables -> step.after(child.make(tables));
    }

    private Recipe broadcastJoin(BroadcastHashJoinExec join) {
        boolean buildsLeft = BuildSides.isLeft(join);
        JoinStep step = new JoinStep(join, buildsLeft);
        Recipe streamed = recipe(join.streamedPlan());
        Broadcast<HashedRelation> relation = join.buildPlan().executeBroadcast();
        Seq<Attribute> columns = join.buildPlan().output().toList();
        return tables -> {
            PlanBuilder probe = streamed.make(tables);
            if (BroadcastRows.sawNull(relation.value())) {
                return probe.limit(0);
            }
            PlanBuilder build = PlanBuilder.scan(InputTable.ofRows(columns, BroadcastRows.of(relation.value())));
            return buildsLeft ? step.of(build, probe) : step.of(probe, build);
        };
    }

    private Recipe input(JavaRDD<Table> tables) {
        int position = inputs.size();
        inputs.add(tables);
        return given -> PlanBuilder.scan(given.get(position));
    }

    private static JavaRDD<Table> rowsOf(SparkPlan plan) {
        Seq<Attribute> columns = plan.output().toList();
        RDD<InternalRow> rows = plan.supportsColumnar()
                ? plan.executeColumnar()
                        .toJavaRDD()
                        .flatMap(ColumnarBatch::rowIterator)
                        .rdd()
                : plan.execute();
        if (rows instanceof ShuffledPages pages) {
            return pages.batches(columns).mapPartitions(batches -> only(new InputTable(columns, asScala(batches))));
        }
        return rows.toJavaRDD().mapPartitions(partition -> only(InputTable.ofRows(columns, asScala(partition))));
    }

    private static Iterator<Table> only(Table table) {
        return List.of(table).iterator();
    }
}
