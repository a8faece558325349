package dev.sluice.example;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.param;
import static dev.sluice.dsl.Expressions.sum;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The service's queries. They are built once, and any number of requests run them at once with their own parameters. */
final class SalesPlans {
    static final RowType SALES = RowType.of("id", Type.BIGINT, "day", Type.DATE, "customer", Type.BIGINT)
            .and("region", Type.VARCHAR)
            .and("referrer", Type.VARCHAR)
            .and("amount", Type.decimal(12, 2));

    private static final ScalarFunction HOST = ScalarFunction.of("host", Type.VARCHAR, Type.VARCHAR, SalesPlans::host);

    /** What the customer {@code id} bought in each region. */
    final PlanNode customer;

    /** The ten sites that brought the most revenue in the days {@code from} to {@code to}. */
    final PlanNode referrers;

    /** The sales of those days, in no order. */
    final PlanNode export;

    /** The sales of those days, largest first. The sort spills what its memory limit does not hold. */
    final PlanNode ranking;

    SalesPlans(Table sales) {
        customer = PlanBuilder.scan(sales)
                .filter(col("customer").eq(param("id", Type.BIGINT)))
                .aggregate(
                        List.of("region"),
                        count().as("orders"),
                        sum(col("amount")).as("revenue"))
                .orderBy(asc("region"))
                .build();

        PlanBuilder period =
                PlanBuilder.scan(sales).filter(col("day").between(param("from", Type.DATE), param("to", Type.DATE)));
        referrers = period.project(HOST.call(col("referrer")).as("site"), col("amount"))
                .aggregate(List.of("site"), sum(col("amount")).as("revenue"))
                .topN(10, desc("revenue"), asc("site"))
                .build();
        export = period.build();
        ranking = period.orderBy(desc("amount"), asc("id")).build();
    }

    private static @Nullable String host(String url) {
        try {
            return new URI(url).getHost();
        } catch (URISyntaxException notAUrl) {
            return null;
        }
    }
}
