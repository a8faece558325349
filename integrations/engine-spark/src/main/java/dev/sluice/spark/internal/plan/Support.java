package dev.sluice.spark.internal.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.Unsupported;
import dev.sluice.spark.internal.scan.ParquetScans;
import dev.sluice.spark.internal.step.JoinStep;
import dev.sluice.spark.internal.step.Steps;
import dev.sluice.type.RowType;
import java.util.List;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;

/** Decides whether Sluice gives Spark's answer for one operator, by making its part of a plan over inputs with no rows. */
final class Support {
    private Support() {}

    /**
     * Why the operator stays in Spark, or null if it need not.
     *
     * @param ordered whether the order that the operator promises may be relied on
     */
    static @Nullable String refusal(SparkPlan operator, boolean ordered) {
        if (!isReplaceable(operator)) {
            return "Sluice does not replace this operator";
        }
        if (ordered
                && operator instanceof BaseJoinExec
                && operator.outputOrdering().nonEmpty()) {
            return "the order of its rows may be relied on, and a hash join keeps none";
        }
        try {
            check(operator);
            return null;
        } catch (Unsupported | SluiceException e) {
            return e.getMessage();
        }
    }

    private static boolean isReplaceable(SparkPlan operator) {
        return operator instanceof FileSourceScanExec
                || operator instanceof FilterExec
                || operator instanceof ProjectExec
                || operator instanceof HashAggregateExec
                || operator instanceof SortExec
                || operator instanceof BroadcastHashJoinExec
                || operator instanceof ShuffledHashJoinExec
                || operator instanceof SortMergeJoinExec;
    }

    private static void check(SparkPlan operator) {
        RowType wanted = Attributes.rowType(operator.output());
        if (operator instanceof FileSourceScanExec scan) {
            ParquetScans.check(scan);
            return;
        }
        List<PlanBuilder> inputs = asJava(operator.children()).stream()
                .map(child -> PlanBuilder.values(Attributes.rowType(child.output()), List.of()))
                .toList();
        SparkPlan closed = Subqueries.withStandIns(operator);
        PlanBuilder made = closed instanceof BaseJoinExec join
                ? new JoinStep(join, false).of(inputs.get(0), inputs.get(1))
                : Steps.of(closed).after(inputs.get(0));
        RowType given = made.outputType().select(wanted.names());
        if (!given.equals(wanted)) {
            throw new Unsupported("Sluice would give " + given + " for " + wanted);
        }
    }
}
