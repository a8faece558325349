package dev.sluice.spark.internal.plan;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Stands in a plan for an operator that Sluice runs. It only describes: the {@link SluiceTaskExec} above it does the running.
 *
 * <p>To Spark's tree library its fields are the operator's own, children and expressions among them. So Spark copies,
 * compares and prints it, and finds and runs its subqueries, as it would the operator's.
 */
public final class SluiceExec extends SparkPlan {
    private static final long serialVersionUID = 1;

    private final SparkPlan operator;

    SluiceExec(SparkPlan operator) {
        this.operator = operator;
    }

    SparkPlan operator() {
        return operator;
    }

    @Override
    public String nodeName() {
        if (operator instanceof BaseJoinExec) {
            return "SluiceHashJoin";
        }
        return operator instanceof FileSourceScanExec ? "SluiceScan" : "Sluice" + operator.nodeName();
    }

    @Override
    public String simpleString(int maxFields) {
        return nodeName() + operator.simpleString(maxFields).replaceFirst("^[A-Za-z]+", "");
    }

    @Override
    public Seq<Attribute> output() {
        return operator.output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return operator.outputPartitioning();
    }

    /** A hash join that spills keeps no order. */
    @Override
    public Seq<SortOrder> outputOrdering() {
        return operator instanceof BaseJoinExec ? super.outputOrdering() : operator.outputOrdering();
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return operator instanceof FileSourceScanExec ? operator.metrics() : super.metrics();
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        throw new IllegalStateException(nodeName() + " runs only as part of its SluiceTask");
    }

    @Override
    public Seq<SparkPlan> children() {
        return operator.children();
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new SluiceExec(operator.withNewChildren(children));
    }

    @Override
    public SparkPlan makeCopy(Object[] fields) {
        return new SluiceExec(operator.makeCopy(fields));
    }

    @Override
    public SparkPlan doCanonicalize() {
        return new SluiceExec(operator.canonicalized());
    }

    @Override
    public int productArity() {
        return operator.productArity();
    }

    @Override
    public Object productElement(int index) {
        return operator.productElement(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof SluiceExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SluiceExec that && operator.equals(that.operator);
    }

    @Override
    public int hashCode() {
        return operator.hashCode();
    }
}
