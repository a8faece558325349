package dev.sluice.bench.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.DataSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import scala.jdk.javaapi.CollectionConverters;

/** How much of a query's final plan, with its subqueries, ran in Sluice. A part that Spark reused counts once. */
record Coverage(Share scans, Share joins, Share aggregations) {
    record Share(long inSluice, long inSpark) {
        static Share of(List<SparkPlan> nodes, String sluiceName, Class<?>... sparkClasses) {
            return new Share(
                    nodes.stream()
                            .filter(node -> node.nodeName().equals(sluiceName))
                            .count(),
                    nodes.stream()
                            .filter(node -> Stream.of(sparkClasses).anyMatch(type -> type.isInstance(node)))
                            .count());
        }

        @Override
        public String toString() {
            return inSluice + "/" + (inSluice + inSpark);
        }
    }

    /** The plan must have run. */
    static Coverage of(SparkPlan plan) {
        List<SparkPlan> nodes = new ArrayList<>();
        collect(plan, nodes);
        return new Coverage(
                Share.of(nodes, "SluiceScan", DataSourceScanExec.class, BatchScanExec.class),
                Share.of(nodes, "SluiceHashJoin", BaseJoinExec.class),
                Share.of(nodes, "SluiceHashAggregate", BaseAggregateExec.class));
    }

    /** Whether Sluice ran every scan, and a join or an aggregation. */
    boolean isEnough() {
        return scans.inSpark == 0 && joins.inSluice + aggregations.inSluice > 0;
    }

    boolean isNone() {
        return scans.inSluice + joins.inSluice + aggregations.inSluice == 0;
    }

    @Override
    public String toString() {
        return scans + " scans, " + joins + " joins and " + aggregations + " aggregations in Sluice";
    }

    private static void collect(SparkPlan node, List<SparkPlan> nodes) {
        nodes.add(node);
        if (node instanceof AdaptiveSparkPlanExec adaptive) {
            collect(adaptive.executedPlan(), nodes);
        } else if (node instanceof QueryStageExec stage) {
            collect(stage.plan(), nodes);
        } else {
            CollectionConverters.asJava(node.children()).forEach(child -> collect(child, nodes));
            CollectionConverters.asJava(node.subqueries()).forEach(subquery -> collect(subquery, nodes));
        }
    }
}
