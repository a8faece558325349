package dev.sluice.bench.jmh;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Warmup;

/** A task's fixed cost: a filter and group-by over 25 rows. Its code has no hot loop, so the JIT compiler takes long to reach all of it. */
@Warmup(iterations = 20, time = 1)
public class SmallQueryBenchmark extends PlanBenchmark {
    @Override
    PlanBuilder plan() {
        return scan(RowType.of("region", VARCHAR, "quantity", INTEGER), 25, row -> List.of("region " + row % 5, row))
                .filter(col("quantity").gt(3))
                .aggregate(List.of("region"), sum(col("quantity")).as("total"));
    }

    @Benchmark
    public long filterAndGroup() {
        return runPlan();
    }
}
