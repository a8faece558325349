package dev.sluice.task;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.TestEngine;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ArrowResultsTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final BufferAllocator allocator = new RootAllocator();

    /** Gives these batches of rows. */
    private record Literal(RowType outputType, List<List<List<Object>>> batches) implements PlanNode {
        @Override
        public String label() {
            return "Literal";
        }

        @Override
        public List<PlanNode> sources() {
            return List.of();
        }

        @Override
        public Pipeline addTo(PipelineBuilder builder) {
            return builder.start(1, "Literal", context -> new Numbers(context, batches.size()) {
                @Override
                public Batch getOutput() {
                    return Batch.ofRows(context.memory(), outputType, batches.get((int) given++));
                }
            });
        }
    }

    @AfterEach
    void nothingIsLeftInTheAllocator() {
        allocator.close();
    }

    @Test
    void batchesOfDifferentSizesPassThroughOneRoot() throws IOException {
        RowType type = RowType.of("text", Type.VARCHAR, "price", Type.decimal(9, 2), "flags", Type.list(Type.BOOLEAN));
        List<Object> full = List.of("één", new BigDecimal("-1.50"), Arrays.asList(true, null));
        List<Object> nulls = Arrays.asList(null, null, null);
        List<Object> empty = List.of("", new BigDecimal("0.00"), List.of());
        List<List<List<Object>>> batches = List.of(List.of(full, nulls, empty), List.of(nulls), List.of(empty, full));
        List<List<List<Object>>> read = new ArrayList<>();

        try (ArrowReader reader =
                engine.threaded(new Literal(type, batches)).start(1).toArrowReader(allocator)) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            assertThat(root.getSchema()).isEqualTo(ArrowSchemas.schema(type));
            while (reader.loadNextBatch()) {
                try (Batch batch = Batch.fromArrow(engine.engine().memory(), root)) {
                    read.add(batch.toRows());
                }
            }
            assertThat(root.getRowCount()).isZero();
            assertThat(reader.bytesRead()).isPositive();
            assertThat(reader.loadNextBatch()).isFalse();
        }

        assertThat(read).isEqualTo(batches);
    }

    @Test
    void valuesAreNotCopied() throws IOException {
        List<Long> produced = new ArrayList<>();
        Task task = engine.stepped(source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                given++;
                Batch batch = Nodes.batch(context.memory(), new long[1_000]);
                try (VectorSchemaRoot root = batch.toArrow()) {
                    produced.add(root.getVector(0).getDataBufferAddress());
                }
                return batch;
            }
        }));

        try (ArrowReader reader = task.start(1).toArrowReader(allocator)) {
            reader.loadNextBatch();

            assertThat(produced)
                    .containsExactly(reader.getVectorSchemaRoot().getVector(0).getDataBufferAddress());
        }
    }

    @Test
    void closingTheReaderCancelsTheTask() throws IOException {
        Task task = engine.threaded(endless());
        ArrowReader reader = task.start(2).toArrowReader(allocator);
        reader.loadNextBatch();

        reader.close();

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(engine.usedBytes()).isZero();
        assertFails(USE_AFTER_CLOSE, reader::loadNextBatch);
    }

    @Test
    void aBatchThatTheAllocatorRefusesIsNeverSkipped() throws IOException {
        Task finishing = engine.stepped(numbers(1));
        Task running = engine.stepped(endless());
        for (Task task : List.of(finishing, running)) {
            try (BufferAllocator full = allocator.newChildAllocator("full", 0, 1);
                    ArrowReader reader = task.start(1).toArrowReader(full)) {
                assertFails(MEMORY_LIMIT, reader::loadNextBatch);
                full.setLimit(1 << 20);
                assertFails(MEMORY_LIMIT, reader::loadNextBatch);
            }
        }
        assertThat(running.state()).isEqualTo(TaskState.FAILED);
    }
}
