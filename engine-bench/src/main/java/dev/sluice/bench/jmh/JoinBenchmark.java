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

/** Builds on sparse keys, probes with a million rows that all match, and sums a column of the build side. */
public class JoinBenchmark extends PlanBenchmark {
    @Param({"1000", "1000000"})
    public int buildRows;

    @Override
    PlanBuilder plan() {
        long[] keys = random.longs(buildRows).toArray();
        PlanBuilder build = scan(RowType.of("id", BIGINT, "value", INTEGER), buildRows, row -> List.of(keys[row], row));
        return scan(RowType.of("key", BIGINT), ROWS, row -> List.of(keys[random.nextInt(buildRows)]))
                .join(build, "key", "id")
                .aggregate(List.of(), sum(col("value")).as("total"));
    }

    @Benchmark
    public long innerJoin() {
        return runPlan();
    }
}
