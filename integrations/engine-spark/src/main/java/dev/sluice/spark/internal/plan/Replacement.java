package dev.sluice.spark.internal.plan;

import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * Replaces the operators of a physical plan that Sluice can run, and tags each of the others with the reason.
 *
 * <p>Spark has already placed its sorts, and dropped those that an operator's order made needless. So the walk carries down
 * whether anything above may rely on an operator's order, and never takes such an order away.
 */
final class Replacement {
    static final TreeNodeTag<String> REASON = new TreeNodeTag<>("sluice.reason");

    private Replacement() {}

    static SparkPlan in(SparkPlan plan) {
        String obstacle = obstacle(plan);
        return obstacle == null ? closed(replace(plan, true)) : kept(plan, obstacle);
    }

    private static @Nullable String obstacle(SparkPlan plan) {
        if (SparkEnv.get().conf().getBoolean("spark.io.encryption.enabled", false)) {
            return "spark.io.encryption.enabled is set, and Sluice does not encrypt what it spills";
        }
        if (plan.exists(node -> node.expressions().exists(expression -> expression.exists(Replacement::namesFile)))) {
            return "the plan asks which file a row is from, which batches do not keep";
        }
        return null;
    }

    private static boolean namesFile(Expression expression) {
        return expression instanceof InputFileName
                || expression instanceof InputFileBlockStart
                || expression instanceof InputFileBlockLength;
    }

    /** A {@link SluiceExec} that this returns may yet get more above it, and so has no {@link SluiceTaskExec}. */
    private static SparkPlan replace(SparkPlan plan, boolean ordered) {
        if (plan instanceof SluiceTaskExec) {
            return plan;
        }
        SparkPlan replaced = replaceOrKeep(plan, ordered);
        boolean losesOrder = ordered && !replaced.outputOrdering().equals(plan.outputOrdering());
        return losesOrder ? kept(plan, "the order of its rows may be relied on") : replaced;
    }

    private static SparkPlan replaceOrKeep(SparkPlan plan, boolean ordered) {
        String refusal = Support.refusal(plan, ordered);
        if (refusal != null) {
            boolean childrenOrdered = (isRowByRow(plan) || plan instanceof UnionExec) ? ordered : !ignoresOrder(plan);
            return tagged(plan.mapChildren(child -> closed(replace(child, childrenOrdered))), refusal);
        }
        boolean dropsSorts = plan instanceof SortMergeJoinExec;
        return new SluiceExec(plan.mapChildren(child -> replace(
                dropsSorts && child instanceof SortExec sort && !sort.global() ? sort.child() : child,
                ordered && isRowByRow(plan))));
    }

    private static boolean isRowByRow(SparkPlan plan) {
        return plan instanceof FilterExec || plan instanceof ProjectExec;
    }

    private static boolean ignoresOrder(SparkPlan plan) {
        return plan instanceof Exchange || plan instanceof SortExec || plan instanceof TakeOrderedAndProjectExec;
    }

    /** Ends the run of {@link SluiceExec}s that has its top here, if there is one. */
    private static SparkPlan closed(SparkPlan plan) {
        if (!(plan instanceof SluiceExec)) {
            return plan;
        }
        return isWorthATask(plan) ? new SluiceTaskExec(plan) : givenBack(plan);
    }

    private static boolean isWorthATask(SparkPlan plan) {
        return plan instanceof SluiceExec node
                && (!isRowByRow(node.operator()) || isWorthATask(node.children().head()));
    }

    private static SparkPlan givenBack(SparkPlan plan) {
        return plan instanceof SluiceExec node
                ? tagged(
                        node.operator().mapChildren(Replacement::givenBack),
                        "between Spark's operators, converting its rows would cost more than it saves")
                : plan;
    }

    private static SparkPlan kept(SparkPlan plan, String reason) {
        plan.foreach(node -> {
            tagged(node, reason);
            return BoxedUnit.UNIT;
        });
        return plan;
    }

    private static SparkPlan tagged(SparkPlan plan, String reason) {
        plan.setTagValue(REASON, reason);
        return plan;
    }
}
