package dev.sluice.bench.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** The cost of the edge: 65,536 rows of a number and a string, in from Arrow and out again. */
public class ArrowBenchmark extends Microbenchmark {
    private static final int ROWS = 1 << 16;

    private final Engine engine = Engine.create();
    private final BufferAllocator allocator = new RootAllocator();
    private final VectorSchemaRoot rows = rows(allocator);

    @TearDown
    public void close() {
        engine.close();
        rows.close();
        allocator.close();
    }

    @Benchmark
    public long importRows() {
        try (MemoryTable table = MemoryTable.of(rows)) {
            return table.rowCount();
        }
    }

    @Benchmark
    public void importScanAndExport(Blackhole sink) {
        try (MemoryTable table = MemoryTable.of(rows);
                Task task = engine.newTask(PlanBuilder.scan(table).build())) {
            task.forEach(batch -> {
                try (VectorSchemaRoot exported = batch.toArrow()) {
                    sink.consume(exported);
                }
            });
        }
    }

    private static VectorSchemaRoot rows(BufferAllocator allocator) {
        BigIntVector number = new BigIntVector("number", allocator);
        VarCharVector text = new VarCharVector("text", allocator);
        for (int row = 0; row < ROWS; row++) {
            number.setSafe(row, row);
            text.setSafe(row, ("row " + row).getBytes(UTF_8));
        }
        VectorSchemaRoot root = VectorSchemaRoot.of(number, text);
        root.setRowCount(ROWS);
        return root;
    }
}
