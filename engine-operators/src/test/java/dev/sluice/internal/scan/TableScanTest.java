package dev.sluice.internal.scan;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.ErrorCode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableScanTest {
    private static final RowType TYPE = RowType.of("id", INTEGER, "name", VARCHAR, "size", INTEGER);
    private static final List<List<Object>> ROWS =
            List.of(row(1, "a", 10), row(2, null, 20), row(3, "c", null), row(4, "d", 40), row(5, "e", 50));

    private final AtomicReference<ScanContext> lastRequest = new AtomicReference<>();

    @Test
    void aTableThatIgnoresEveryHintIsCorrect() {
        assertPlan(scan(naive(TYPE, ROWS)).filter(col("size").ge(20)).select("name"))
                .returns(row((Object) null), row("d"), row("e"));
    }

    @Test
    void aTableIsToldItsColumnsFiltersAndLimit() {
        assertPlan(scan(naive(TYPE, ROWS)).filter(col("size").gt(40)).select("id"))
                .returns(row(5));
        assertThat(lastRequest.get().columns().names()).containsExactly("id", "size");
        assertThat(lastRequest.get().filters()).singleElement().isInstanceOf(ColumnFilter.Range.class);

        assertPlan(scan(naive(TYPE, ROWS)).limit(2)).returns(ROWS.get(0), ROWS.get(1));
        assertThat(lastRequest.get().limit()).isEqualTo(2);
    }

    @Test
    void countingReadsNoColumn() {
        assertPlan(scan(naive(TYPE, ROWS)).aggregate(List.of(), count().as("n")))
                .returns(row(5));
        assertThat(lastRequest.get().columns()).isEqualTo(RowType.EMPTY);
    }

    @Test
    void aBatchWithoutADeclaredColumnIsRefused() {
        assertPlan(scan(naive(RowType.of("id", VARCHAR), List.of(row("1")))).select("id"))
                .fails(ErrorCode.PROTOCOL_VIOLATION, "without its column id INTEGER");
    }

    @Test
    void whatATableThrowsIsASourceFailure() {
        Table broken = table(scan -> () -> {
            throw new IllegalStateException("disk on fire");
        });

        assertPlan(scan(broken)).fails(ErrorCode.SOURCE_FAILED, "disk on fire");
    }

    @Test
    void aCheckedExceptionThatATableDoesNotDeclareIsOneToo() {
        Table broken = table(scan -> () -> sneak(new IOException("disk on fire")));

        assertPlan(scan(broken)).fails(ErrorCode.SOURCE_FAILED, "disk on fire");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snapshot", "splits", "enforces", "open"})
    void whicheverMethodThrowsItIsASourceFailure(String failing) {
        class Broken implements Table, TableSnapshot {
            @Override
            public RowType rowType() {
                return TYPE;
            }

            @Override
            public TableSnapshot snapshot() {
                return answer("snapshot", this);
            }

            @Override
            public SplitSource splits(ScanContext scan) {
                return answer("splits", TableSnapshot.super.splits(scan));
            }

            @Override
            public boolean enforces(ColumnFilter filter) {
                return answer("enforces", false);
            }

            @Override
            public BatchSource open(Split split, ScanContext scan) {
                return answer("open", () -> null);
            }

            private <T> T answer(String method, T answer) {
                if (method.equals(failing)) {
                    sneak(new IOException("disk on fire"));
                }
                return answer;
            }
        }
        assertPlan(scan(new Broken()).filter(col("id").gt(0))).fails(ErrorCode.SOURCE_FAILED, "disk on fire");
    }

    @Test
    void aTableThatOpensNoSourceIsToldSo() {
        assertPlan(scan(table(scan -> null))).fails(ErrorCode.SOURCE_FAILED, "TableSnapshot.open returned null");
    }

    @Test
    void filtersKeepTheirMeaningWhileTheirOrderAdapts() {
        List<List<Object>> rows = IntStream.range(0, 300)
                .mapToObj(i -> row(i, "n" + i % 3, i % 50))
                .toList();
        try (MemoryTable table = MemoryTable.ofRows(TYPE, rows)) {
            assertPlan(scan(table)
                            .filter(col("id")
                                    .ge(10)
                                    .and(col("name").eq("n1"))
                                    .and(col("size").eq(7)))
                            .select("id"))
                    .returns(row(157));
        }
    }

    @Test
    void aScanComparesTwoColumnsThatItNeedNotGive() {
        RowType type = RowType.of("name", VARCHAR, "a", INTEGER, "b", INTEGER);
        List<List<Object>> rows =
                List.of(row("less", 1, 2), row("same", 2, 2), row("more", 3, 2), row("none", null, 2));
        try (MemoryTable table = MemoryTable.ofRows(type, rows)) {
            assertPlan(scan(table).filter(col("a").lt(col("b"))).select("name")).returns(row("less"));
            assertPlan(scan(table).filter(col("a").le(col("b"))).select("name")).returns(row("less"), row("same"));
            assertPlan(scan(table).filter(col("a").gt(col("b"))).select("name")).returns(row("more"));
            assertPlan(scan(table).filter(col("a").ge(col("b"))).select("name")).returns(row("same"), row("more"));
        }
    }

    @Test
    void filtersOnNarrowColumnsShareAMask() {
        List<List<Object>> rows =
                IntStream.range(0, 64).mapToObj(i -> row(i, "n", i % 8)).toList();
        try (Engine engine = Engine.create();
                MemoryTable table = MemoryTable.ofRows(TYPE, rows);
                Task task = engine.newTask(scan(table)
                        .filter(col("id").lt(32).and(col("size").eq(7)))
                        .build())) {
            task.forEach(batch -> assertThat(batch.rowCount()).isEqualTo(4));

            assertThat(task.stats().toString()).containsPattern("rowsMaskedOut\\W+60");
        }
    }

    /** Gives an empty batch and then all rows, whatever it is asked. */
    private Table naive(RowType given, List<List<Object>> rows) {
        return table(scan -> {
            lastRequest.set(scan);
            Iterator<List<List<Object>>> batches =
                    List.of(List.<List<Object>>of(), rows).iterator();
            return () -> batches.hasNext() ? Batch.ofRows(scan.memory(), given, batches.next()) : null;
        });
    }

    private static Table table(Function<ScanContext, BatchSource> source) {
        return new Table() {
            @Override
            public RowType rowType() {
                return TYPE;
            }

            @Override
            public TableSnapshot snapshot() {
                return (split, scan) -> source.apply(scan);
            }
        };
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> Batch sneak(Exception thrown) throws E {
        throw (E) thrown;
    }
}
