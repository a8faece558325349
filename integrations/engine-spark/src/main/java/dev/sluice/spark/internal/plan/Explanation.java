package dev.sluice.spark.internal.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.List;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.jspecify.annotations.Nullable;

/**
 * The part of EXPLAIN that says which operators run in Sluice, and why each of the others does not. For the stages that
 * adaptive execution has not reached, whose plan does not show Sluice yet, it says what would happen now.
 */
public final class Explanation implements ExtendedExplainGenerator {
    private static final String PROVIDERS = "spark.sql.extendedExplainProviders";

    /** Spark has no extension point for EXPLAIN, only a setting with a list of classes. */
    public static void addTo(SparkSession session) {
        String providers = session.sessionState().conf().getConfString(PROVIDERS, "");
        String name = Explanation.class.getName();
        if (!providers.contains(name)) {
            session.sessionState().conf().setConfString(PROVIDERS, providers.isBlank() ? name : providers + "," + name);
        }
    }

    @Override
    public String title() {
        return "Sluice";
    }

    @Override
    public String generateExtendedInfo(SparkPlan plan) {
        if (!SluiceRule.isEnabled()) {
            return "Off: spark.sluice.enabled is false\n";
        }
        StringBuilder text = new StringBuilder();
        describe(plan, 0, text);
        return text.toString();
    }

    private static void describe(SparkPlan plan, int depth, StringBuilder text) {
        String line = line(plan);
        if (line != null) {
            text.append("  ".repeat(depth)).append(line).append('\n');
        }
        int below = line == null ? depth : depth + 1;
        for (SparkPlan subquery : asJava(plan.subqueries())) {
            describe(subquery, below, text);
        }
        for (SparkPlan input : inputs(plan)) {
            describe(input, below, text);
        }
    }

    private static List<SparkPlan> inputs(SparkPlan plan) {
        if (plan instanceof AdaptiveSparkPlanExec adaptive) {
            return List.of(Replacement.in(adaptive.executedPlan()));
        }
        return plan instanceof QueryStageExec stage ? List.of(stage.plan()) : asJava(plan.children());
    }

    /** Null for a node that computes nothing. */
    private static @Nullable String line(SparkPlan plan) {
        if (plan instanceof SluiceExec) {
            return plan.nodeName();
        }
        if (plan instanceof Exchange || plan instanceof ReusedExchangeExec || plan instanceof BaseSubqueryExec) {
            return plan.nodeName();
        }
        boolean holdsOthers = plan instanceof QueryStageExec
                || plan instanceof AQEShuffleReadExec
                || plan instanceof AdaptiveSparkPlanExec;
        if (holdsOthers || !plan.containsTag(Replacement.REASON)) {
            return null;
        }
        return plan.nodeName().strip() + " stays in Spark: "
                + plan.getTagValue(Replacement.REASON).get();
    }
}
