package dev.sluice.spark.internal.plan;

import dev.sluice.spark.internal.shuffle.PagedExchange;
import java.util.Locale;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;

/** Puts Sluice into a physical plan or, under adaptive execution, into each stage just before it runs. */
public final class SluiceRule extends ColumnarRule {
    private static final String ENABLED = "spark.sluice.enabled";

    /** Reads the setting of the session whose query this thread is planning. */
    static boolean isEnabled() {
        String value = SQLConf.get().getConfString(ENABLED, "true").strip();
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(ENABLED + " must be true or false, not " + value);
        };
    }

    @Override
    public Rule<SparkPlan> preColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return isEnabled() ? Replacement.in(plan) : plan;
            }
        };
    }

    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return isEnabled() ? withoutConversions(plan) : plan;
            }
        };
    }

    /** Takes out the conversions that Spark puts around columnar operators, where Sluice has a cheaper way. */
    private static SparkPlan withoutConversions(SparkPlan plan) {
        if (plan instanceof ShuffleExchangeExec exchange
                && exchange.child() instanceof ColumnarToRowExec conversion
                && conversion.child() instanceof SluiceTaskExec task
                && PagedExchange.canReplace(exchange)) {
            return PagedExchange.of(exchange, withoutConversions(task));
        }
        return plan.mapChildren(child -> withoutConversions(
                (plan instanceof SluiceExec && child instanceof RowToColumnarExec conversion)
                        ? conversion.child()
                        : child));
    }
}
