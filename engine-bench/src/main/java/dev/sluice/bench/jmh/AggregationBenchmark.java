package dev.sluice.bench.jmh;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.INTEGER;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Groups a million rows by a key that is drawn from few or many sparse values. */
public class AggregationBenchmark extends PlanBenchmark {
    @Param({"10", "10000", "1000000"})
    public int keyCount;

    @Override
    PlanBuilder plan() {
        long[] keys = random.longs(keyCount).toArray();
        return scan(
                        RowType.of("key", BIGINT, "value", INTEGER),
                        ROWS,
                        row -> List.of(keys[random.nextInt(keyCount)], row))
                .aggregate(List.of("key"), count().as("rows"), sum(col("value")).as("total"));
    }

    @Benchmark
    public long groupBy() {
        return runPlan();
    }
}
