package dev.sluice.bench.jmh;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.INTEGER;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Scans a million rows and sums those that a filter keeps. */
public class FilterBenchmark extends PlanBenchmark {
    @Param({"1", "50", "99"})
    public int percentKept;

    @Override
    PlanBuilder plan() {
        return scan(
                        RowType.of("percentile", INTEGER, "value", BIGINT),
                        ROWS,
                        row -> List.of(random.nextInt(100), random.nextLong(1_000_000)))
                .filter(col("percentile").lt(percentKept))
                .aggregate(List.of(), sum(col("value")).as("total"));
    }

    @Benchmark
    public long scanAndFilter() {
        return runPlan();
    }
}
