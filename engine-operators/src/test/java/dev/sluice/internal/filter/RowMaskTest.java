package dev.sluice.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mask and a list of rows must both give what a plain comparison gives, above all at the edges of a lane. */
class RowMaskTest {
    private static final int ROWS = 136;
    private static final RowType TYPE = RowType.of("a", Type.BIGINT, "b", Type.BIGINT);

    private final Pool pool = Pool.standalone("test");
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void rangesKeepTheValuesBetweenTheirBounds(int width) {
        for (int trial = 0; trial < 1000; trial++) {
            long[] values = values(width);
            boolean[] nulls = nulls();
            long low = value(width) + random.nextInt(3) - 1;
            long high = value(width) + random.nextInt(3) - 1;
            ColumnFilter range = new ColumnFilter.Range("a", low, true, high, true);
            check(
                    Condition.on(0, RowSelectors.of(range, Type.BIGINT, pool)),
                    row -> !nulls[row] && values[row] >= low && values[row] <= high,
                    true,
                    column(width, values, nulls));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8})
    void twoColumnsAreComparedRowByRow(int width) {
        for (int trial = 0; trial < 200; trial++) {
            long[] left = values(width);
            long[] right = values(width);
            boolean[] leftNulls = nulls();
            boolean[] rightNulls = nulls();
            boolean less = random.nextBoolean();
            check(
                    new ColumnOrder("a", "b", less).compile(TYPE),
                    row -> !leftNulls[row] && !rightNulls[row] && (left[row] < right[row]) == less,
                    width < Long.BYTES,
                    column(width, left, leftNulls),
                    column(width, right, rightNulls));
        }
    }

    @Test
    void aDictionaryIsTestedByItsRunsOfPassingCodes() {
        List<Long> entries = LongStream.range(0, 8).boxed().toList();
        for (int members = 0; members < 1 << entries.size(); members++) {
            int bits = members;
            List<Object> listed = List.copyOf(
                    entries.stream().filter(entry -> (bits >> entry & 1) != 0).toList());
            long[] codes = random.longs(ROWS, 0, entries.size()).toArray();
            check(
                    Condition.on(0, RowSelectors.of(new ColumnFilter.In("a", listed), Type.BIGINT, pool)),
                    row -> listed.contains(codes[row]),
                    true,
                    new DictionaryVector(column(1, codes, new boolean[ROWS]), Vectors.of(pool, Type.BIGINT, entries)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void aBitmapKeepsItsMembersAndNothingOutsideItsRange(int width) {
        long members = random.nextLong() >>> 1;
        long[] values = random.longs(ROWS, -50, 80).toArray();
        boolean[] nulls = new boolean[ROWS];
        random.ints(20, 0, ROWS).forEach(row -> nulls[row] = true);
        try (FixedVector bitmap = FixedVector.ofLongs(pool, Type.BIGINT, new long[] {members}, null, 1);
                FixedVector keys = column(width, values, nulls)) {
            RowMask mask = new RowMask();
            mask.reset(ROWS);
            int[] out = new int[RowMask.roomFor(ROWS)];

            assertThat(new BitmapLookup(bitmap.address(), -10, 63).narrow(keys, mask))
                    .isTrue();

            mask.list(out);
            assertThat(Arrays.copyOf(out, mask.count()))
                    .isEqualTo(IntStream.range(0, ROWS)
                            .filter(row -> !nulls[row] && values[row] >= -10 && values[row] < 53)
                            .filter(row -> ((members >> (values[row] + 10)) & 1) != 0)
                            .toArray());
        }
    }

    private void check(Condition condition, IntPredicate passes, boolean masks, Vector... columns) {
        int[] expected = IntStream.range(0, ROWS).filter(passes).toArray();
        int[] out = new int[RowMask.roomFor(ROWS)];
        try (condition;
                Block block = new Block(TYPE.select(TYPE.names().subList(0, columns.length)), columns, ROWS)) {
            int kept = condition.select(block, Rows.all(ROWS), ROWS, out);
            assertThat(Arrays.copyOf(out, kept)).isEqualTo(expected);

            RowMask mask = new RowMask();
            mask.reset(ROWS);
            assertThat(condition.narrow(block, mask)).isEqualTo(masks);
            if (masks) {
                Arrays.fill(out, -1);
                mask.list(out);
                assertThat(Arrays.copyOf(out, mask.count())).isEqualTo(expected);
            }
        }
    }

    private FixedVector column(int width, long[] values, boolean[] nulls) {
        return FixedVector.ofLongs(pool, Type.BIGINT, width, values, nulls, ROWS);
    }

    private long[] values(int width) {
        return LongStream.generate(() -> value(width)).limit(ROWS).toArray();
    }

    /** Half are next to a multiple of a quarter of the lane's range. */
    private long value(int width) {
        int unused = Long.SIZE - Byte.SIZE * width;
        long edge = ((long) random.nextInt(4) << 62) + ((long) (random.nextInt(5) - 2) << unused);
        return (random.nextBoolean() ? edge : random.nextLong()) >> unused;
    }

    private boolean[] nulls() {
        boolean[] nulls = new boolean[ROWS];
        random.ints(random.nextInt(2) * 20L, 0, ROWS).forEach(row -> nulls[row] = true);
        return nulls;
    }
}
