package dev.sluice.spark.internal.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin;
import scala.collection.immutable.Seq;

/** Chooses which side of a join is held in memory. */
final class BuildSides {
    private BuildSides() {}

    /** Spark has chosen for its hash joins. Otherwise it is the smaller side, where the type of the join leaves a choice. */
    static boolean isLeft(BaseJoinExec join) {
        if (join instanceof HashJoin hash) {
            return hash.buildSide() instanceof BuildLeft$;
        }
        Seq<SparkPlan> sides = ((SparkPlan) join).children();
        return !(join.joinType() instanceof ExistenceJoin) && bytes(sides.head()) < bytes(sides.last());
    }

    /** Under adaptive execution the shuffles have been written by now, and their sizes are known. */
    private static double bytes(SparkPlan plan) {
        if (plan instanceof QueryStageExec stage && stage.isMaterialized()) {
            return stage.getRuntimeStatistics().sizeInBytes().toDouble();
        }
        if (plan instanceof SluiceExec node) {
            return bytes(node.operator());
        }
        if (plan.children().isEmpty()) {
            return plan.logicalLink().isDefined()
                    ? plan.logicalLink().get().stats().sizeInBytes().toDouble()
                    : Double.MAX_VALUE;
        }
        return asJava(plan.children()).stream().mapToDouble(BuildSides::bytes).sum();
    }
}
