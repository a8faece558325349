package dev.sluice.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each type lists distinct values in order, so that a value's rank says which filters it passes. */
class RowSelectorsTest {
    private static final int NULL = -1;

    private final Pool pool = Pool.standalone("test");
    private final Random random = new Random(1);

    static Stream<Arguments> orderedValues() {
        return Stream.of(
                Arguments.of(Type.BOOLEAN, List.of(false, true)),
                Arguments.of(Type.INTEGER, List.of(Integer.MIN_VALUE, -1, 0, 1, Integer.MAX_VALUE)),
                Arguments.of(Type.BIGINT, List.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, -1L, 0L, Long.MAX_VALUE)),
                Arguments.of(Type.REAL, List.of(Float.NEGATIVE_INFINITY, -0.1f, 0f, 0.1f, Float.NaN)),
                Arguments.of(Type.DOUBLE, List.of(-1e300, -1.0, 0.0, Double.POSITIVE_INFINITY, Double.NaN)),
                Arguments.of(Type.decimal(38, 1), decimals("-1e30", "-0.1", "0", "922337203685477580.8", "1e30")),
                Arguments.of(Type.VARCHAR, List.of("", "a", "abcdefgh", "abcdefghi", "z", "é", "😀")),
                Arguments.of(Type.BINARY, List.of(new byte[0], new byte[1], "é".getBytes(UTF_8))),
                Arguments.of(Type.list(Type.INTEGER), List.of(List.of(), List.of(1), List.of(1, 2), List.of(2))));
    }

    @ParameterizedTest
    @MethodSource("orderedValues")
    void rangesKeepTheValuesBetweenTheirBounds(Type type, List<Object> values) {
        for (int trial = 0; trial < 200; trial++) {
            int low = random.nextInt(values.size() + 1) - 1;
            int high = random.nextInt(values.size() + 1) - 1;
            boolean withLow = random.nextBoolean();
            boolean withHigh = random.nextBoolean();
            check(
                    type,
                    values,
                    new ColumnFilter.Range("c", at(values, low), withLow, at(values, high), withHigh),
                    rank -> rank != NULL
                            && (low == NULL || rank > low || (withLow && rank == low))
                            && (high == NULL || rank < high || (withHigh && rank == high)));
        }
    }

    @ParameterizedTest
    @MethodSource("orderedValues")
    void setsKeepTheirMembers(Type type, List<Object> values) {
        for (int trial = 0; trial < 100; trial++) {
            List<Integer> ranks =
                    random.ints(random.nextInt(4), 0, values.size()).boxed().toList();
            List<Object> members = ranks.stream().map(values::get).toList();
            check(type, values, new ColumnFilter.In("c", members), ranks::contains);
        }
    }

    @ParameterizedTest
    @MethodSource("orderedValues")
    void nullTestsSplitTheRows(Type type, List<Object> values) {
        for (int trial = 0; trial < 20; trial++) {
            check(type, values, new ColumnFilter.IsNull("c"), rank -> rank == NULL);
            check(type, values, new ColumnFilter.IsNotNull("c"), rank -> rank != NULL);
        }
    }

    private void check(Type type, List<Object> values, ColumnFilter filter, IntPredicate passes) {
        int[] ranks = random.ints(1 + random.nextInt(12), NULL, values.size()).toArray();
        int[] rows = IntStream.range(0, ranks.length)
                .filter(row -> random.nextInt(4) > 0)
                .toArray();
        try (RowSelector selector = RowSelectors.of(filter, type, pool);
                Vector column = random.nextBoolean() ? flat(type, values, ranks) : encoded(type, values, ranks)) {
            int[] out = new int[ranks.length];
            int kept = selector.select(column, Rows.all(ranks.length), ranks.length, out);
            assertThat(Arrays.copyOf(out, kept))
                    .as("%s", filter)
                    .isEqualTo(IntStream.range(0, ranks.length)
                            .filter(row -> passes.test(ranks[row]))
                            .toArray());

            int[] inPlace = rows.clone();
            kept = selector.select(column, inPlace, rows.length, inPlace);
            assertThat(Arrays.copyOf(inPlace, kept))
                    .as("%s", filter)
                    .isEqualTo(Arrays.stream(rows)
                            .filter(row -> passes.test(ranks[row]))
                            .toArray());
        }
        assertThat(pool.usedBytes()).isZero();
    }

    private Vector flat(Type type, List<Object> values, int[] ranks) {
        return Vectors.of(
                pool,
                type,
                Arrays.stream(ranks).mapToObj(rank -> at(values, rank)).toList());
    }

    private Vector encoded(Type type, List<Object> values, int[] ranks) {
        List<Object> entries = new ArrayList<>(values);
        entries.add(0, null);
        long[] codes = Arrays.stream(ranks).mapToLong(rank -> rank + 1L).toArray();
        return new DictionaryVector(
                FixedVector.ofLongs(pool, Type.SMALLINT, codes, null, codes.length), Vectors.of(pool, type, entries));
    }

    private static Object at(List<Object> values, int rank) {
        return rank == NULL ? null : values.get(rank);
    }

    private static List<BigDecimal> decimals(String... values) {
        return Stream.of(values).map(BigDecimal::new).toList();
    }
}
