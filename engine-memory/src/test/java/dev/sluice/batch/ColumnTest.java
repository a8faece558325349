package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BINARY;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.REAL;
import static dev.sluice.type.Type.SMALLINT;
import static dev.sluice.type.Type.TIME;
import static dev.sluice.type.Type.TINYINT;
import static dev.sluice.type.Type.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.testing.PoolFixture;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ColumnTest extends PoolFixture {
    private static final boolean[] SECOND_NULL = {false, true, false};
    private static final Type POINT = Type.struct(RowType.of("x", INTEGER));

    private List<Object> read(Column column) {
        try (column;
                Vector vector = column.share()) {
            return values(vector);
        }
    }

    private Column text(byte[] bytes, int... offsets) {
        return Column.ofBytes(pool, VARCHAR, bytes, offsets, null, offsets.length - 1);
    }

    @Test
    void numbersAreCopiedAndWhatANullHoldsIsIgnored() {
        assertThat(read(Column.ofLongs(pool, Type.decimal(3, 1), new long[] {-999, 5000, 1}, SECOND_NULL, 2)))
                .containsExactly(new BigDecimal("-99.9"), null);
        assertThat(read(Column.ofInts(pool, DATE, new int[] {1}, null, 1))).containsExactly(LocalDate.of(1970, 1, 2));
        assertThat(read(Column.ofDoubles(pool, REAL, new double[] {0.5, 1}, SECOND_NULL, 2)))
                .containsExactly(0.5f, null);
        assertThat(read(Column.ofBooleans(pool, new boolean[] {true, true, false}, SECOND_NULL, 3)))
                .containsExactly(true, null, false);
    }

    @Test
    void numbersMustFitTheirType() {
        assertFails(() -> Column.ofInts(pool, TINYINT, new int[] {127, 128}, null, 2), NUMERIC_OVERFLOW, "row 1");
        assertFails(() -> Column.ofInts(pool, Type.decimal(2, 0), new int[] {-100}, null, 1), NUMERIC_OVERFLOW);
        assertFails(() -> Column.ofInts(pool, TIME, new int[] {-1}, null, 1), NUMERIC_OVERFLOW);
        assertFails(() -> Column.ofInts(pool, BOOLEAN, new int[] {2}, null, 1), NUMERIC_OVERFLOW);
        assertFails(() -> Column.ofLongs(pool, VARCHAR, new long[1], null, 1), TYPE_MISMATCH);
        assertFails(() -> Column.ofDoubles(pool, BIGINT, new double[1], null, 1), TYPE_MISMATCH);
    }

    @Test
    void arraysMustHoldTheCount() {
        assertFails(() -> Column.ofLongs(pool, BIGINT, new long[1], null, 2), INVALID_ARGUMENT);
        assertFails(() -> Column.ofLongs(pool, BIGINT, new long[4], SECOND_NULL, 4), INVALID_ARGUMENT);
        assertFails(() -> Column.ofInts(pool, BIGINT, new int[1], null, -1), INVALID_ARGUMENT);
        assertFails(() -> Column.constant(pool, BIGINT, 1, -1), INVALID_ARGUMENT);
    }

    @Test
    void stringsComeFromBytesAndCheckedOffsets() {
        byte[] bytes = "xxabé".getBytes(UTF_8);
        assertThat(read(text(bytes, 2, 4, 4, 6))).containsExactly("ab", "", "é");
        assertFails(() -> text(bytes, 0, 7), INVALID_ARGUMENT, "offset 1 is 7");
        assertFails(() -> text(bytes, 0, 3, 2), INVALID_ARGUMENT, "offset 2 is 2");
        assertFails(() -> text(bytes, -1, 2), INVALID_ARGUMENT, "offset 0 is -1");
        assertFails(() -> text(bytes, 0, 5), INVALID_ARGUMENT, "UTF-8");
    }

    @Test
    void utf8IsJudgedAsTheJdkJudgesIt() {
        byte[] edges = HexFormat.of().parseHex("417f808f909fa0bfc0c1c2dfe0e1edeff0f1f4f5f8ff");
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = new byte[1 + random.nextInt(4)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = edges[random.nextInt(at == 0 ? edges.length : 9)];
            }
            String decoded = new String(bytes, UTF_8);
            if (Arrays.equals(decoded.getBytes(UTF_8), bytes)) {
                assertThat(read(text(bytes, 0, bytes.length))).containsExactly(decoded);
            } else {
                assertFails(() -> text(bytes, 0, bytes.length), INVALID_ARGUMENT);
            }
        }
    }

    @Test
    void aDictionaryTakesNullRowsAndChecksItsCodes() {
        Column entries = keep(Column.of(pool, VARCHAR, List.of("p", "q")));
        assertThat(read(Column.dictionary(pool, entries, new int[] {1, -5, 0}, SECOND_NULL, 3)))
                .containsExactly("q", null, "p");
        assertFails(() -> Column.dictionary(pool, entries, new int[] {2}, null, 1), INVALID_ARGUMENT, "code 2");
    }

    @Test
    void entriesThatEndInNullAreSharedEvenByNullRows() {
        Column entries = keep(Column.of(pool, VARCHAR, asList("p", null)));
        Vector encoded = keep(keep(Column.dictionary(pool, entries, new int[2], SECOND_NULL, 2))
                .share());

        assertThat(encoded.base()).isSameAs(keep(entries.share()));
        assertThat(values(encoded)).containsExactly("p", null);
    }

    @Test
    void listsAndStructsAreMadeFromColumns() {
        Column numbers = keep(Column.of(pool, INTEGER, List.of(1, 2, 3)));
        Column points = keep(Column.struct(pool, POINT, List.of(numbers), SECOND_NULL, 3));

        assertThat(values(((RowVector) keep(points.share())).fields().get(0))).containsExactly(1, null, 3);
        assertThat(read(Column.list(pool, Type.list(POINT), points, new int[] {1, 3, 3}, SECOND_NULL, 2)))
                .containsExactly(asList(null, Map.of("x", 3)), null);
        assertFails(() -> Column.list(pool, Type.list(POINT), points, new int[] {0, 4}, null, 1), INVALID_ARGUMENT);
        assertFails(() -> Column.list(pool, Type.list(POINT), numbers, new int[] {0}, null, 0), TYPE_MISMATCH);
    }

    @Test
    void aMapHasNoNullKey() {
        Type type = Type.map(INTEGER, INTEGER);
        Column numbers = keep(Column.of(pool, INTEGER, asList(1, null)));
        Column entries = keep(Column.struct(pool, type.element(), List.of(numbers, numbers), null, 2));

        assertThat(read(Column.list(pool, type, entries, new int[] {0, 1}, null, 1)))
                .containsExactly(Map.of(1, 1));
        assertFails(() -> Column.list(pool, type, entries, new int[] {0, 2}, null, 1), TYPE_MISMATCH, "keys");
    }

    @Test
    void bulkReadsSeeThroughEncodings() {
        Column entries = keep(Column.of(pool, SMALLINT, List.of(-5, 6)));
        Column column = keep(Column.dictionary(pool, entries, new int[] {1, 0, 0}, SECOND_NULL, 3));
        long[] longs = new long[4];
        boolean[] nulls = new boolean[3];
        double[] doubles = new double[2];
        column.readLongs(longs);
        keep(Column.constant(pool, DOUBLE, 2.5, 2)).readDoubles(doubles);

        assertThat(longs).startsWith(6).endsWith(-5, 0);
        assertThat(column.readNulls(nulls)).isTrue();
        assertThat(nulls).isEqualTo(SECOND_NULL);
        assertThat(doubles).containsExactly(2.5, 2.5);
        assertFails(() -> column.readLongs(new long[2]), INVALID_ARGUMENT);
        assertFails(() -> column.readDoubles(new double[3]), TYPE_MISMATCH);
    }

    @Test
    void aFailedAllocationLeaksNothing() throws Exception {
        Column numbers = keep(Column.constant(pool, INTEGER, 1, 3));
        int[] offsets = {0, 1, 2};
        failEachAllocation(failing -> Column.ofBytes(failing, BINARY, new byte[2], offsets, SECOND_NULL, 2));
        failEachAllocation(failing -> Column.dictionary(failing, numbers, offsets, SECOND_NULL, 3));
        failEachAllocation(failing -> Column.list(failing, Type.list(INTEGER), numbers, offsets, SECOND_NULL, 2));
        failEachAllocation(failing -> Column.struct(failing, POINT, List.of(numbers), SECOND_NULL, 3));
    }
}
