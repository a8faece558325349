package dev.sluice.spark.internal.plan;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.spark.internal.run.TaskMetrics;
import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs the {@link SluiceExec}s directly below it as one Sluice task in each partition, and holds their metrics. */
public final class SluiceTaskExec extends SparkPlan {
    private static final long serialVersionUID = 1;

    private final SparkPlan child;
    private final LatestTask latest = new LatestTask();

    // Made on first use, since Spark makes many copies of a plan that it never runs.
    private @Nullable TaskMetrics metrics;

    /** Public because Spark copies nodes by reflection. */
    public SluiceTaskExec(SparkPlan child) {
        this.child = child;
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return Run.of(child, taskMetrics(), latest);
    }

    /** Spark's merge join calls this when it has read all that it needs, which may not be all. */
    @Override
    public void cleanupResources() {
        latest.close();
        super.cleanupResources();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return new ColumnarToRowExec(this).execute();
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return scala.collection.immutable.Map.from(asScala(taskMetrics().byKey()));
    }

    private synchronized TaskMetrics taskMetrics() {
        if (metrics == null) {
            metrics = new TaskMetrics(sparkContext());
        }
        return metrics;
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return child.outputOrdering();
    }

    @Override
    public Seq<SparkPlan> children() {
        return asScala(List.of(child)).toSeq();
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new SluiceTaskExec(children.head());
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        Objects.checkIndex(index, 1);
        return child;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof SluiceTaskExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SluiceTaskExec that && child.equals(that.child);
    }

    @Override
    public int hashCode() {
        return child.hashCode() + 1;
    }
}
