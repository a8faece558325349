package dev.sluice.table;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

class MemoryTableTest {
    private static final RowType NUMBERS = RowType.of("n", BIGINT);

    @Test
    void integersSurviveNarrowingAtEachBoundary() {
        for (long edge : new long[] {Byte.MAX_VALUE, Short.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE - 1}) {
            for (long value : new long[] {edge, edge + 1, -edge - 1, -edge - 2}) {
                List<List<Object>> rows = List.of(row(value), row(0L), row((Object) null));
                try (MemoryTable table = MemoryTable.ofRows(NUMBERS, rows);
                        Engine engine = Engine.create();
                        Task task = engine.newTask(scan(table).build())) {
                    assertThat(task.toRows()).isEqualTo(rows);
                }
            }
        }
    }

    @Test
    void stringsSurviveWhenTheyStopRepeating() {
        List<List<Object>> rows = rows(14_000, i -> row(i % 97 == 0 ? null : "v" + (i < 8_500 ? i % 200 : i)));
        try (MemoryTable table = MemoryTable.ofRows(RowType.of("s", VARCHAR), rows)) {
            assertPlan(scan(table)).onLargeInput().returnsRows(rows);
        }
    }

    @Test
    void encodingShrinksSmallIntegersAndRepeatedStrings() {
        RowType type = RowType.of("n", BIGINT, "s", VARCHAR);
        try (MemoryTable table = MemoryTable.ofRows(type, rows(8192, i -> row(i % 100, "a long label " + i % 5)))) {
            assertThat(table.usedBytes()).isBetween(2L * 8192, 3L * 8192);
        }
    }

    @Test
    void pagesOutsideAFiltersRangeAreNotRead() {
        try (MemoryTable table = MemoryTable.ofRows(NUMBERS, rows(5 * 4096, i -> row(i)))) {
            EveryMode.of(scan(table).filter(col("n").between(8191, 8192)))
                    .onLargeInput()
                    .eachRun(run -> {
                        assertThat(run.rows()).containsExactlyInAnyOrder(row(8191L), row(8192L));
                        assertThat(run.stats().toString()).containsPattern("rowsRead\\D+8,?192");
                    });
        }
    }

    @Test
    void aRunningQueryKeepsItsRowsWhenTheTableIsClosed() {
        MemoryTable table = MemoryTable.ofRows(NUMBERS, rows(3, i -> row(i)));
        TaskOptions rowByRow =
                TaskOptions.builder().batchRows(1).resultBufferBytes(1).build();
        try (Engine engine = Engine.create();
                Task task = engine.newTask(scan(table).build(), rowByRow);
                Batch first = task.next()) {
            table.close();

            assertThat(first.toRows()).containsExactly(row(0L));
            assertThat(task.toRows()).containsExactly(row(1L), row(2L));
        }
    }

    @Test
    void aRunningQueryIsBlindToAppendAndReplace() {
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot more = numbers(allocator, 9);
                MemoryTable table = MemoryTable.ofRows(NUMBERS, rows(2, i -> row(i)));
                MemoryTable other = MemoryTable.ofRows(NUMBERS, List.of(row(-1)));
                Engine engine = Engine.create();
                Task task = engine.newTask(
                        scan(table).build(), TaskOptions.builder().batchRows(1).build())) {
            task.next().close();

            table.append(more);
            assertPlan(scan(table)).returns(row(0), row(1), row(9));
            table.replace(other);
            assertPlan(scan(table)).returns(row(-1));

            assertThat(task.toRows()).containsExactly(row(1L));
        }
    }

    @Test
    void bothScansOfASelfJoinSeeWholeAppendsAndTheSameOnes() {
        try (MemoryTable table = MemoryTable.ofRows(NUMBERS, List.of());
                MemoryTable pair = MemoryTable.ofRows(NUMBERS, List.of(row(1), row(-1)));
                Engine engine = Engine.create()) {
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < 300; i++) {
                    table.append(pair);
                }
            });
            PlanBuilder totals = scan(table)
                    .aggregate(List.of(), count().as("rows"), sum(col("n")).as("total"));
            do {
                try (Task task = engine.newTask(totals.unionAll(totals).build())) {
                    List<List<Object>> both = task.start(2).toRows();
                    assertThat(both.get(0)).isEqualTo(both.get(1));
                    assertThat(both.get(0).get(1)).isIn(null, BigDecimal.ZERO);
                }
            } while (!writer.isDone());
            writer.join();

            EveryMode.of(scan(table)).onLargeInput().eachRun(run -> {
                assertThat(run.rows()).hasSize(600);
                assertThat(run.stats().toString()).contains("600 rows in 1 batch");
            });
        }
    }

    @Test
    void replacedRowsAreFreedAndOtherTypesAreRefused() {
        try (BufferAllocator allocator = new RootAllocator();
                MemoryTable empty = MemoryTable.ofRows(NUMBERS, List.of());
                MemoryTable text = MemoryTable.ofRows(RowType.of("n", VARCHAR), List.of())) {
            MemoryTable table;
            try (VectorSchemaRoot root = numbers(allocator, 7)) {
                table = MemoryTable.of(root);
            }
            assertThatThrownBy(() -> table.append(text)).hasMessageStartingWith("TYPE_MISMATCH");

            table.replace(empty);
            assertThat(allocator.getAllocatedMemory()).isZero();

            table.close();
            assertThatThrownBy(() -> table.append(empty)).hasMessageStartingWith("USE_AFTER_CLOSE");
        }
    }

    @Test
    void aClosedTableFailsNewQueriesByName() {
        MemoryTable table = MemoryTable.ofRows(NUMBERS, List.of()).named("sales");
        table.close();

        assertPlan(scan(table)).fails(ErrorCode.USE_AFTER_CLOSE, "sales");
    }

    @Test
    void aSharedRootMayBeClosedBeforeTheTable() {
        try (BufferAllocator allocator = new RootAllocator()) {
            MemoryTable table;
            try (VectorSchemaRoot root = numbers(allocator, 7, 8)) {
                table = MemoryTable.of(root);
            }
            assertThat(allocator.getAllocatedMemory()).isPositive();
            assertPlan(scan(table)).returns(row(7), row(8));

            table.close();
            assertThat(allocator.getAllocatedMemory()).isZero();
        }
    }

    @Test
    void aBuilderCopiesItsRootsAndRefusesOtherTypes() {
        try (BufferAllocator allocator = new RootAllocator();
                MemoryTable.Builder builder = MemoryTable.builder(NUMBERS);
                MemoryTable.Builder other = MemoryTable.builder(RowType.of("n", INTEGER))) {
            try (VectorSchemaRoot root = numbers(allocator, 1, 2)) {
                builder.append(root).append(root);
                assertThatThrownBy(() -> other.append(root)).hasMessageStartingWith("TYPE_MISMATCH");
            }
            assertThat(allocator.getAllocatedMemory()).isZero();

            try (MemoryTable table = builder.build()) {
                assertPlan(scan(table)).returns(row(1), row(2), row(1), row(2));
            }
            assertThatThrownBy(builder::build).hasMessageStartingWith("USE_AFTER_CLOSE");
        }
    }

    @Test
    void aLiteralOfTheWrongClassNamesItsColumn() {
        assertThatThrownBy(() -> MemoryTable.ofRows(NUMBERS, List.of(row("seven"))))
                .hasMessage("TYPE_MISMATCH: BIGINT takes a java.lang.Number, not a java.lang.String (in column \"n\")");
    }

    private static VectorSchemaRoot numbers(BufferAllocator allocator, long... values) {
        BigIntVector vector = new BigIntVector("n", allocator);
        for (int i = 0; i < values.length; i++) {
            vector.setSafe(i, values[i]);
        }
        vector.setValueCount(values.length);
        return VectorSchemaRoot.of(vector);
    }

    private static List<List<Object>> rows(int count, IntFunction<List<Object>> row) {
        return IntStream.range(0, count).mapToObj(row).toList();
    }
}
