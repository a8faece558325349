package dev.sluice.dsl;

import static dev.sluice.dsl.Expressions.and;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.testing.PlanAssert;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A table of 2,000 columns, integers and strings in turn. Its first column is the row's number. */
class WideTableTest {
    private static final int WIDTH = 2_000;
    private static final List<String> NAMES =
            IntStream.range(0, WIDTH).mapToObj(column -> "c" + column).toList();
    private static final RowType TYPE = RowType.of(
            NAMES,
            IntStream.range(0, WIDTH)
                    .mapToObj(column -> column % 2 == 0 ? BIGINT : VARCHAR)
                    .toList());

    private final MemoryTable table = MemoryTable.ofRows(TYPE, rows(0, 1, 2));
    private final PlanBuilder wide = scan(table);

    @AfterEach
    void closeTable() {
        table.close();
    }

    @Test
    void isScannedAndFilteredOnEveryColumn() {
        Expression[] present = NAMES.stream().map(name -> col(name).isNotNull()).toArray(Expression[]::new);

        assertWide(wide.filter(and(present).and(col("c0").modulo(2).eq(0)))).returnsRows(rows(0, 2));
    }

    @Test
    void isProjected() {
        List<Expression> next = NAMES.stream()
                .map(name -> col(name)
                        .cast(BIGINT)
                        .plus(1)
                        .cast(TYPE.type(TYPE.indexOf(name)))
                        .as(name))
                .toList();

        assertWide(wide.project(next)).returnsRows(rows(1, 2, 3));
    }

    @Test
    void isJoinedOnEitherSideAndOnEveryColumn() {
        PlanBuilder one = values(RowType.of("c0", BIGINT), List.of(row(1L)));

        assertWide(wide.join(one, "c0", "c0")).returnsRows(rows(1));
        assertWide(one.join(wide, "c0", "c0")).returnsRows(rows(1));
        assertWide(wide.join(wide, NAMES, NAMES)).returnsRows(rows(0, 1, 2));
    }

    @Test
    void isAggregatedAsKeysAndAsArguments() {
        List<Aggregate> least =
                NAMES.stream().map(name -> min(col(name)).as(name)).toList();

        assertWide(wide.unionAll(wide).distinct()).returnsRows(rows(0, 1, 2));
        assertWide(wide.filter(col("c0").eq(2)).aggregate(List.of(), least)).returnsRows(rows(2));
    }

    @Test
    void isSortedByEveryColumn() {
        List<SortKey> keys = NAMES.stream().map(Expressions::desc).toList();

        assertWide(wide.unionAll(wide).orderBy(keys)).returnsRowsInOrder(rows(2, 2, 1, 1, 0, 0));
        assertWide(wide.topN(2, desc("c0"))).returnsRowsInOrder(rows(2, 1));
    }

    @Test
    void isExportedToArrow() throws IOException {
        try (BufferAllocator allocator = new RootAllocator();
                Engine engine = Engine.create();
                Task task = engine.newTask(wide.build());
                ArrowReader reader = task.start(1).toArrowReader(allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();

            assertThat(reader.getVectorSchemaRoot().getFieldVectors())
                    .extracting(vector -> vector.getObject(2).toString())
                    .isEqualTo(rows(2).get(0).stream().map(Object::toString).toList());
        }
    }

    private static PlanAssert assertWide(PlanBuilder plan) {
        return assertPlan(plan).onLargeInput();
    }

    private static List<List<Object>> rows(int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number -> IntStream.range(0, WIDTH)
                        .mapToObj(column -> value(number, column))
                        .toList())
                .toList();
    }

    private static Object value(long row, int column) {
        return column % 2 == 0 ? (Object) (row + column) : Long.toString(row + column);
    }
}
