package dev.sluice.bench.jmh;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** What the benchmarks of plans share: an engine, seeded tables, and a serial run. */
public abstract class PlanBenchmark extends Microbenchmark {
    static final int ROWS = 1 << 20;

    private static final int CHUNK_ROWS = 1 << 16;

    final SplittableRandom random = new SplittableRandom(1);

    private final Engine engine = Engine.create();
    private final List<MemoryTable> tables = new ArrayList<>();

    @SuppressWarnings("NullAway.Init") // JMH calls prepare first.
    private PlanNode plan;

    /** The plan to measure, once JMH has set the parameters. */
    abstract PlanBuilder plan();

    @Setup
    public void prepare() {
        plan = plan().build();
    }

    @TearDown
    public void close() {
        tables.forEach(MemoryTable::close);
        engine.close();
    }

    /** Scans a new table, whose rows are made from their numbers. */
    PlanBuilder scan(RowType type, int rowCount, IntFunction<List<?>> row) {
        try (MemoryTable.Builder builder = MemoryTable.builder(type)) {
            for (int first = 0; first < rowCount; first += CHUNK_ROWS) {
                builder.appendRows(IntStream.range(first, Math.min(rowCount, first + CHUNK_ROWS))
                        .mapToObj(row)
                        .toList());
            }
            MemoryTable table = builder.build();
            tables.add(table);
            return PlanBuilder.scan(table);
        }
    }

    /** Runs the plan from {@code newTask} to {@code close}, and counts its rows. */
    long runPlan() {
        long rows = 0;
        try (Task task = engine.newTask(plan)) {
            for (Batch next = task.next(); next != null; next = task.next()) {
                try (Batch batch = next) {
                    rows += batch.rowCount();
                }
            }
        }
        return rows;
    }
}
