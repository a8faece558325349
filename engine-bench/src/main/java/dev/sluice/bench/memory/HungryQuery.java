package dev.sluice.bench.memory;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;

import dev.sluice.dsl.PlanBuilder;
import java.util.List;

/** A query that has to keep {@code rows} rows of {@link RandomRows#ROW_BYTES} each, and gives as many rows of four numbers. */
enum HungryQuery {
    SORT,
    /** A tenth of the groups get a second row at the end of the input, long after their first has been spilled. */
    AGGREGATION,
    /** Every row of the build side is found once. */
    JOIN;

    PlanBuilder plan(long rows) {
        PlanBuilder scan = PlanBuilder.scan(new RandomRows(rows));
        return switch (this) {
            case SORT -> scan.orderBy(asc("key"));
            case AGGREGATION ->
                PlanBuilder.scan(new RandomRows(rows + repeatedRows(rows), rows))
                        .aggregate(
                                List.of("key"),
                                min(col("a")).as("a"),
                                max(col("b")).as("b"),
                                count().as("c"));
            case JOIN ->
                scan.project(col("key").as("probe")).join(scan, "probe", "key").select("probe", "a", "b", "c");
        };
    }

    /** The right answer, worked out without the engine. */
    Digest expected(long rows) {
        Digest digest = new Digest();
        for (long row = 0; row < rows; row++) {
            long last = this != AGGREGATION ? RandomRows.value(row, 3) : row < repeatedRows(rows) ? 2 : 1;
            digest.add(RandomRows.value(row, 0), RandomRows.value(row, 1), RandomRows.value(row, 2), last);
        }
        return digest;
    }

    private static long repeatedRows(long rows) {
        return rows / 10;
    }
}
