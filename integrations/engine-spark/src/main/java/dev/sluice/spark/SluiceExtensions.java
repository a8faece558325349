package dev.sluice.spark;

import dev.sluice.spark.internal.plan.Explanation;
import dev.sluice.spark.internal.plan.SluiceRule;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/**
 * The class to name in {@code spark.sql.extensions}. Spark then runs the Parquet scans, filters, projections, hash
 * aggregations, joins and sorts whose meaning Sluice matches as Sluice tasks. Stateless; Spark makes and calls it.
 */
public final class SluiceExtensions implements SparkSessionExtensionsProvider {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectColumnar(session -> new SluiceRule());
        // A check runs on every query before it is planned or explained, and is given a session that is ready for use.
        extensions.injectCheckRule(session -> plan -> {
            Explanation.addTo(session);
            return BoxedUnit.UNIT;
        });
        return BoxedUnit.UNIT;
    }
}
