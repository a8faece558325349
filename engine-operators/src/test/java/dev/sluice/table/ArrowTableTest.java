package dev.sluice.table;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.connector.Table;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrowTableTest {
    private static final ArrowType INT32 = new ArrowType.Int(32, true);
    private static final Schema NUMBERS = new Schema(List.of(Field.nullable("n", INT32)));

    private final BufferAllocator allocator = new RootAllocator();
    private final AtomicInteger openReaders = new AtomicInteger();
    private final Queue<Runnable> loads = new ArrayDeque<>();
    private final Engine engine = Engine.builder().blockingExecutor(loads::add).build();

    @FunctionalInterface
    private interface Load {
        void into(VectorSchemaRoot root) throws IOException;
    }

    /** Reuses its root, and writes into whatever buffers the root has. */
    private final class ScriptedReader extends ArrowReader {
        private final Schema schema;
        private final Queue<Load> script;

        ScriptedReader(Schema schema, Load... script) {
            super(ArrowTableTest.this.allocator);
            this.schema = schema;
            this.script = new ArrayDeque<>(List.of(script));
            openReaders.incrementAndGet();
        }

        @Override
        public boolean loadNextBatch() throws IOException {
            if (script.isEmpty()) {
                return false;
            }
            script.remove().into(getVectorSchemaRoot());
            return true;
        }

        @Override
        public long bytesRead() {
            return 0;
        }

        @Override
        protected void closeReadSource() {
            openReaders.decrementAndGet();
        }

        @Override
        protected Schema readSchema() {
            return schema;
        }
    }

    private static Load numbers(Integer... values) {
        return root -> {
            IntVector vector = (IntVector) root.getVector("n");
            for (int row = 0; row < values.length; row++) {
                vector.setSafe(row, values[row] == null ? 0 : 1, values[row] == null ? 0 : values[row]);
            }
            root.setRowCount(values.length);
        };
    }

    private ArrowTable table(Load... script) {
        return ArrowTable.of(NUMBERS, () -> new ScriptedReader(NUMBERS, script));
    }

    private Task blockedTask(Table table) {
        Task task = engine.newTask(scan(table).build());
        task.poll();
        assertThat(loads).hasSize(1);
        return task;
    }

    @AfterEach
    void everyReaderIsClosedOnceAndNothingLeaks() {
        assertThat(openReaders).hasValue(0);
        assertThat(engine.memory().usedBytes()).isZero();
        engine.close();
        allocator.close();
    }

    @Test
    void aReaderThatRefillsItsRootChangesNoEarlierBatch() {
        assertPlan(scan(table(numbers(1, 2), numbers(), numbers(3, null), numbers(5))))
                .returns(row(1), row(2), row(3), row((Object) null), row(5));
    }

    @Test
    void rowsCanBeReadWithoutAnyColumn() {
        assertPlan(scan(table(numbers(1, 2), numbers(3))).select()).returns(row(), row(), row());
    }

    @Test
    void dictionariesThatAreOverwrittenInPlaceDoNotMix() {
        Schema schema = new Schema(List.of(new Field(
                "n", new FieldType(true, ArrowType.Utf8.INSTANCE, new DictionaryEncoding(1, false, null)), null)));
        ArrowTable table = ArrowTable.of(RowType.of("n", VARCHAR), () -> {
            ScriptedReader reader = new ScriptedReader(schema);
            VarCharVector entries =
                    (VarCharVector) reader.getDictionaryVectors().get(1L).getVector();
            reader.script.add(root -> {
                entries.setSafe(0, new byte[] {'p'});
                entries.setSafe(2, new byte[] {'p'});
                entries.setSafe(3, new byte[] {'q'});
                entries.setValueCount(4);
                numbers(0, 1, 2, null, 3).into(root);
            });
            reader.script.add(root -> {
                entries.getDataBuffer().setByte(0, 'z');
                numbers(0).into(root);
            });
            return reader;
        });

        assertPlan(scan(table)).returns(row("p"), row((Object) null), row("p"), row((Object) null), row("q"), row("z"));
    }

    @Test
    void onlyTheColumnsThatAQueryReadsAreImported() {
        Schema schema = new Schema(List.of(Field.nullable("n", INT32), Field.nullable("broken", INT32)));
        Load load = root -> {
            numbers(1).into(root);
            root.getVector("broken").clear();
        };
        ArrowTable table = ArrowTable.of(schema, () -> new ScriptedReader(schema, load));

        assertPlan(scan(table).project(col("n"))).returns(row(1));
        assertPlan(scan(table)).fails(MALFORMED_VECTOR, "\"broken\"");
    }

    @Test
    void aFailureIsNeverTheEndOfTheData() {
        Load failing = root -> {
            throw new IOException("disk gone");
        };
        assertPlan(scan(table(numbers(1), failing))).fails(SOURCE_FAILED, "disk gone");
        assertPlan(scan(ArrowTable.of(NUMBERS, () -> {
                    throw new IOException("no such file");
                })))
                .fails(SOURCE_FAILED, "no such file");
    }

    @Test
    void aReaderMustHaveTheDeclaredColumns() {
        Callable<ArrowReader> opener = () -> new ScriptedReader(NUMBERS, numbers(1));
        assertPlan(scan(ArrowTable.of(RowType.of("n", BIGINT), opener))).fails(TYPE_MISMATCH, "n INTEGER");
        assertPlan(scan(ArrowTable.of(RowType.of("m", INTEGER), opener))).fails(UNKNOWN_COLUMN, "\"m\"");
    }

    @Test
    void oneReaderServesOneScan() {
        try (Engine threaded = Engine.create();
                ArrowTable table = ArrowTable.of(new ScriptedReader(NUMBERS, numbers(1)));
                Task first = threaded.newTask(scan(table).build());
                Task second = threaded.newTask(scan(table).build())) {
            assertThat(first.toRows()).containsExactly(row(1));
            assertThatThrownBy(second::toRows).hasMessageContainingAll("INVALID_STATE", "already scanned");
        }
    }

    @Test
    void aTableThatWasNeverScannedClosesItsReader() {
        ArrowTable table = ArrowTable.of(new ScriptedReader(NUMBERS));
        assertThat(openReaders).hasValue(1);
        table.close();
        table.close();
        assertPlan(scan(table)).fails(USE_AFTER_CLOSE);
    }

    @Test
    void loadsRunOnTheBlockingExecutorOneBatchAhead() {
        try (Task task = blockedTask(table(numbers(1), numbers(2), numbers(3)))) {
            loads.remove().run();
            assertThat(loads).isEmpty();
            try (Batch first = task.next()) {
                loads.remove().run();
                assertThat(loads).isEmpty();
                assertThat(first.getInt("n", 0)).isOne();
            }
        }
    }

    @Test
    void aLoadThatNeverStartedIsNotWaitedFor() {
        blockedTask(ArrowTable.of(new ScriptedReader(NUMBERS, numbers(1)))).close();
        assertThat(openReaders).hasValue(0);
        loads.remove().run();
    }

    @Test
    void aLoadThatEndsAfterItsTaskReleasesItsBatchAndTheReader() {
        AtomicReference<Task> task = new AtomicReference<>();
        AtomicInteger openDuringLoad = new AtomicInteger();
        task.set(blockedTask(table(root -> {
            task.get().close();
            openDuringLoad.set(openReaders.get());
            numbers(1, null).into(root);
        })));
        loads.remove().run();

        assertThat(openDuringLoad).hasValue(1);
        assertThat(allocator.getAllocatedMemory()).isZero();
    }
}
