package dev.sluice.bench.jmh;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Sorts a million rows on a random number or a random string. */
public class SortBenchmark extends PlanBenchmark {
    @Param({"number", "text"})
    public String key = "number";

    @Override
    PlanBuilder plan() {
        return scan(
                        RowType.of("number", BIGINT, "text", VARCHAR),
                        ROWS,
                        row -> List.of(random.nextLong(), Long.toHexString(random.nextLong())))
                .orderBy(asc(key));
    }

    @Benchmark
    public long orderBy() {
        return runPlan();
    }
}
