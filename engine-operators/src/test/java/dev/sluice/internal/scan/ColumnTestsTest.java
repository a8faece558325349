package dev.sluice.internal.scan;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ColumnTest;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ColumnTestsTest {
    private final Engine engine = Engine.create();
    private final Column names = Column.of(engine.memory(), Type.VARCHAR, asList("a", null, "c", "d"));
    private final Column numbers = Column.constant(engine.memory(), Type.BIGINT, 1, 4);

    @AfterEach
    void closeAll() {
        names.close();
        numbers.close();
        engine.close();
    }

    @Test
    void aTestKeepsTheRowsThatTheEngineWould() {
        assertThat(kept(col("name").ge("c"), 0, 1, 2, 3)).containsExactly(2, 3);
        assertThat(kept(col("name").in("a", "d"), 1, 2, 3)).containsExactly(3);
        assertThat(kept(col("name").isNull(), 0, 1, 2)).containsExactly(1);
        assertThat(kept(col("name").isNotNull())).isEmpty();
    }

    @Test
    void misuseIsRefused() {
        duringScan(col("name").eq("a"), scan -> {
            assertFails(() -> scan.newTest(new ColumnFilter.IsNull("name")), INVALID_ARGUMENT);
            ColumnTest test = scan.newTest(scan.filters().get(0));
            assertFails(() -> test.keep(numbers, new int[1], 1), TYPE_MISMATCH);
            for (int row : new int[] {-1, 4, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
                assertFails(() -> test.keep(names, new int[] {0, row}, 2), INVALID_ARGUMENT);
            }
            assertFails(() -> test.keep(names, new int[1], 2), INVALID_ARGUMENT);
            assertFails(() -> test.keep(names, new int[1], -1), INVALID_ARGUMENT);
            names.close();
            assertFails(() -> test.keep(names, new int[1], 1), USE_AFTER_CLOSE);
            test.close();
            test.close();
            assertFails(() -> test.keep(numbers, new int[1], 1), USE_AFTER_CLOSE);
        });
    }

    private int[] kept(Expression condition, int... rows) {
        AtomicInteger count = new AtomicInteger(-1);
        duringScan(condition, scan -> {
            try (ColumnTest test = scan.newTest(scan.filters().get(0))) {
                count.set(test.keep(names, rows, rows.length));
            }
        });
        return Arrays.copyOf(rows, count.get());
    }

    private void duringScan(Expression condition, Consumer<ScanContext> action) {
        AtomicInteger opened = new AtomicInteger();
        Table table = new Table() {
            @Override
            public RowType rowType() {
                return RowType.of("name", Type.VARCHAR);
            }

            @Override
            public TableSnapshot snapshot() {
                return (split, scan) -> {
                    action.accept(scan);
                    opened.incrementAndGet();
                    return () -> null;
                };
            }
        };
        try (Task task =
                engine.newTask(PlanBuilder.scan(table).filter(condition).build())) {
            assertThat(task.start(1).toRows()).isEmpty();
        }
        assertThat(opened).hasValue(1);
    }

    private static void assertFails(ThrowingCallable call, ErrorCode code) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SluiceException.class, error -> assertThat(error.code()).isEqualTo(code));
    }
}
