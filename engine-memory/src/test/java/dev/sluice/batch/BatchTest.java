package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.REAL;
import static dev.sluice.type.Type.VARCHAR;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.PoolFixture;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

class BatchTest extends PoolFixture {
    private static final LocalDate DAY = LocalDate.of(2024, 2, 29);
    private static final RowType SALES = RowType.of("region", VARCHAR, "qty", INTEGER, "price", Type.decimal(6, 2));

    private final Batch sales =
            keep(Batch.ofRows(pool, SALES, List.of(List.of("east", 7, 1.5), asList(null, null, 120))));

    @Test
    void gettersReadByNameOrIndex() {
        RowType type = RowType.of("flag", BOOLEAN, "ratio", REAL, "day", DATE);
        Batch others = keep(Batch.ofRows(pool, type, List.of(List.of(true, 0.5, DAY))));

        assertThat(sales.getString("region", 0)).isEqualTo("east");
        assertThat(sales.getString(0, 1)).isNull();
        assertThat(sales.isNull("qty", 1)).isTrue();
        assertThat(sales.getInt("qty", 0)).isEqualTo(7);
        assertThat(sales.getLong("qty", 0)).isEqualTo(7);
        assertThat(sales.getDecimal("price", 1)).isEqualTo(new BigDecimal("120.00"));
        assertThat(others.getBoolean("flag", 0)).isTrue();
        assertThat(others.getDouble("ratio", 0)).isEqualTo(0.5);
        assertThat(others.getDate("day", 0)).isEqualTo(DAY);
    }

    @Test
    void misuseOfAGetterIsACodedError() {
        assertFails(() -> sales.getLong("price", 0), TYPE_MISMATCH, "DECIMAL(6,2)");
        assertFails(() -> sales.getString("qty", 0), TYPE_MISMATCH);
        assertFails(() -> sales.getInt("qty", 1), INVALID_ARGUMENT, "null");
        assertFails(() -> sales.get(0, 2), INVALID_ARGUMENT, "row 2");
        assertFails(() -> sales.isNull(0, -1), INVALID_ARGUMENT, "row -1");
        assertFails(() -> sales.get(3, 0), INVALID_ARGUMENT, "column 3");
        assertFails(() -> sales.get("regoin", 0), UNKNOWN_COLUMN, "Did you mean \"region\"");
    }

    @Test
    void rowsMustMatchTheirType() {
        assertFails(() -> Batch.ofRows(pool, SALES, List.of(List.of("a", 1))), INVALID_ARGUMENT, "row 0 has 2");
        assertFails(() -> Batch.ofRows(pool, SALES, List.of(List.of("a", 1, "b"))), TYPE_MISMATCH, "\"price\"");
    }

    @Test
    void closingEndsTheBatchAndItsViews() {
        Column view = sales.column("qty");
        sales.close();

        assertThat(pool.usedBytes()).isZero();
        assertFails(() -> view.get(0), USE_AFTER_CLOSE);
        assertFails(sales::toRows, USE_AFTER_CLOSE);
        assertFails(sales::toArrow, USE_AFTER_CLOSE);
        assertFails(() -> sales.select(new int[0]), USE_AFTER_CLOSE);
        assertThat(sales.toString()).contains("closed");
    }

    @Test
    void aViewCanMoveToAnotherBatch() {
        Batch quantities = keep(Batch.of(RowType.of("n", INTEGER), 2, List.of(sales.column("qty"))));
        assertThat(sales.column("qty").getInt(0)).isEqualTo(7);
        sales.close();
        assertThat(quantities.getInt("n", 0)).isEqualTo(7);
    }

    @Test
    void columnsAreTakenOverEvenWhenRefused() {
        RowType type = RowType.of("n", INTEGER);
        Supplier<List<Column>> one = () -> List.of(Column.of(pool, INTEGER, List.of(1)));

        assertFails(() -> Batch.of(type, 2, one.get()), INVALID_ARGUMENT, "\"n\" has 1 rows");
        assertFails(() -> Batch.of(RowType.of("n", BIGINT), 1, one.get()), TYPE_MISMATCH, "\"n\"");
        assertFails(() -> Batch.of(SALES, 1, one.get()), INVALID_ARGUMENT, "1 columns");
        assertFails(() -> Batch.of(RowType.EMPTY, -1, List.of()), INVALID_ARGUMENT);
    }

    @Test
    void aSelectionIsCheckedAndCopied() {
        int[] rows = {1, 0, 0};
        Batch selected = keep(sales.select(rows));
        rows[1] = 1 << 30;

        assertThat(selected.toRows()).extracting(row -> row.get(1)).containsExactly(null, 7, 7);
        assertFails(() -> sales.select(rows), INVALID_ARGUMENT);
    }

    @Test
    void rowsGoToArrowAndBack() {
        VectorSchemaRoot root = keep(sales.toArrow());
        assertThat(ArrowSchemas.rowType(ArrowSchemas.schema(SALES))).isEqualTo(SALES);
        assertThat(keep(Batch.fromArrow(pool, root)).toRows()).isEqualTo(sales.toRows());
    }

    @Test
    void rowsWithoutColumnsKeepTheirCount() {
        VectorSchemaRoot root = keep(keep(Batch.of(RowType.EMPTY, 5, List.of())).toArrow());
        assertThat(keep(Batch.fromArrow(pool, root))).hasToString("(5 rows)");
    }

    @Test
    void printsAsATable() {
        assertThat(sales).hasToString("""
                region |  qty |  price
                -------+------+-------
                east   |    7 |   1.50
                NULL   | NULL | 120.00
                (2 rows)""");
    }

    @Test
    void printingIsBounded() {
        Column texts = Column.constant(pool, VARCHAR, "line\n".repeat(1000), 1_000_000);
        String printed = keep(Batch.of(RowType.of("text", VARCHAR), 1_000_000, List.of(texts)))
                .toString();
        assertThat(printed).hasLineCount(53).hasSizeLessThan(4000).endsWith("(50 of 1000000 rows)");
    }

    @Test
    void aCloseFromAnotherThreadGivesAReaderAValueOrAnError() throws InterruptedException {
        for (int round = 0; round < 50; round++) {
            Batch batch = Batch.ofRows(pool, RowType.of("s", VARCHAR), List.of(List.of("value")));
            Column view = batch.column(0);
            Thread closer = new Thread(batch::close);
            closer.start();
            assertFails(
                    () -> {
                        while (true) {
                            assertThat(view.getString(0)).isEqualTo("value");
                        }
                    },
                    USE_AFTER_CLOSE);
            closer.join();
        }
    }
}
