package dev.sluice.internal.vector;

import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.INTERVAL;
import static dev.sluice.type.Type.REAL;
import static dev.sluice.type.Type.TIMESTAMP_TZ;
import static dev.sluice.type.Type.TINYINT;
import static dev.sluice.type.Type.VARCHAR;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.PoolFixture;
import dev.sluice.testing.Sample;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest extends PoolFixture {
    private FlatVector flat(Type type, Object... values) {
        return keep(Vectors.of(pool, type, asList(values)));
    }

    private static List<Object> pick(Sample sample, int[] rows) {
        return IntStream.of(rows)
                .mapToObj(row -> comparable(sample.values().get(row)))
                .toList();
    }

    private Block block(Vector vector) {
        return keep(new Block(RowType.of("c", vector.type()), new Vector[] {vector.retain()}, vector.size()));
    }

    private long[] hashes(Vector vector) {
        return new RowHasher().hash(block(vector), new int[] {0}, Rows.all(vector.size()), vector.size());
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void valuesAndHashesSurviveEveryEncodingAndCopy(Sample sample) {
        FlatVector flat = flat(sample.type(), sample.values().toArray());
        int[] codes = new Random(1).ints(100, 0, flat.size()).toArray();
        Vector dictionary = keep(HeapVectors.dictionary(pool, flat, codes, null, codes.length));
        Block twiceSelected = keep(keep(block(dictionary).slice(10, 90)).slice(5, 80));
        int[] rows = Arrays.copyOfRange(codes, 15, 95);
        long[] flatHashes = hashes(flat);

        assertThat(flatHashes).doesNotHaveDuplicates();
        for (Vector vector : List.of(
                twiceSelected.column(0),
                keep(twiceSelected.compact(pool)).column(0),
                keep(Vectors.flatten(pool, twiceSelected.column(0))),
                keep(block(flat).select(rows, rows.length)).column(0))) {
            assertThat(values(vector)).isEqualTo(pick(sample, rows));
            assertThat(hashes(vector))
                    .isEqualTo(
                            IntStream.of(rows).mapToLong(row -> flatHashes[row]).toArray());
        }
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void valuesOrderAsTheyAreListed(Sample sample) {
        FlatVector vector = flat(sample.type(), sample.values().toArray());
        for (int i = 0; i < vector.size(); i++) {
            for (int j = 0; j < vector.size(); j++) {
                assertThat(Integer.signum(Ordering.compare(vector, i, vector, j)))
                        .isEqualTo(Integer.compare(i, j));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void storedRowsAreFoundByIdAcrossPages(Sample sample) {
        Block source = block(flat(sample.type(), sample.values().toArray()));
        int[] rows = new Random(2)
                .ints(StoredRows.PAGE_ROWS - 5, 0, source.rowCount())
                .toArray();
        RowStore store = keep(new RowStore(pool, source.type()));
        store.append(keep(source.select(rows, rows.length)));
        store.append(keep(source.select(rows, 50)));
        StoredRows stored = keep(store.finish());
        int[] ids = Rows.range(rows.length - 20, 70);

        assertThat(stored.pageCount()).isEqualTo(2);
        assertThat(values(keep(stored.gather(pool, stored.type(), ids, ids.length))
                        .column(0)))
                .isEqualTo(pick(
                        sample,
                        IntStream.of(ids).map(id -> rows[id % rows.length]).toArray()));
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void aFailedAllocationLeaksNothing(Sample sample) throws Exception {
        Block source = block(flat(sample.type(), sample.values().toArray()));
        failEachAllocation(failing -> Vectors.of(failing, sample.type(), sample.values()));
        failEachAllocation(failing -> {
            try (RowStore store = new RowStore(failing, source.type())) {
                store.append(source);
                try (StoredRows stored = store.finish()) {
                    return stored.gather(failing, stored.type(), Rows.all(source.rowCount()), source.rowCount());
                }
            }
        });
    }

    @Test
    void equalValuesWithDifferentBitsCompareAndHashAlike() {
        for (FlatVector pair : List.of(
                flat(DOUBLE, 0.0, -0.0),
                flat(DOUBLE, Double.NaN, Double.longBitsToDouble(0xFFF8_0000_0000_0001L)),
                flat(INTERVAL, new Interval(1, 0, 0), new Interval(0, 31, -86_400_000_000L)))) {
            assertThat(Ordering.compare(pair, 0, pair, 1)).isZero();
            assertThat(hashes(pair)[0]).isEqualTo(hashes(pair)[1]);
        }
    }

    @Test
    void widthChangesNeitherOrderNorHash() {
        Type type = Type.decimal(38, 0);
        FlatVector narrow = keep(FixedVector.ofLongs(pool, type, 1, new long[] {-3}, null, 1));
        FlatVector wide = flat(type, -3, new BigDecimal("1E30"));

        assertThat(Ordering.compare(narrow, 0, wide, 0)).isZero();
        assertThat(hashes(wide)).startsWith(hashes(narrow));
    }

    @Test
    void aBuilderStartsAfreshAfterEachVector() {
        VectorBuilder builder = keep(VectorBuilder.of(pool, VARCHAR));
        builder.appendNull();
        JavaValues.append(builder, "first");
        FlatVector first = keep(builder.build());
        JavaValues.append(builder, "second");

        assertThat(values(keep(builder.build()))).containsExactly("second");
        assertThat(values(first)).containsExactly(null, "first");
    }

    @Test
    void aJavaValueMustFitExactly() {
        assertThat(values(flat(BIGINT, 1, 2.0, new BigDecimal("3.00")))).containsExactly(1L, 2L, 3L);
        assertFails(() -> flat(TINYINT, 128), NUMERIC_OVERFLOW, "128");
        assertFails(() -> flat(INTEGER, 1.5), NUMERIC_OVERFLOW);
        assertFails(() -> flat(INTEGER, Double.NaN), NUMERIC_OVERFLOW);
        assertFails(() -> flat(Type.decimal(3, 1), 100), NUMERIC_OVERFLOW);
        assertFails(() -> flat(Type.decimal(3, 1), 0.05), NUMERIC_OVERFLOW);
        assertFails(() -> flat(Type.decimal(38, 0), new BigDecimal("1E999999999")), NUMERIC_OVERFLOW);
        assertFails(() -> flat(REAL, 1e300), NUMERIC_OVERFLOW);
        assertFails(() -> flat(DOUBLE, new BigDecimal("1E999")), NUMERIC_OVERFLOW);
        assertFails(() -> flat(TIMESTAMP_TZ, Instant.MAX), NUMERIC_OVERFLOW);
        assertFails(() -> flat(DATE, "2024-01-01"), TYPE_MISMATCH, "LocalDate");
        assertFails(() -> flat(Type.struct(RowType.of("x", INTEGER)), Map.of("y", 1)), UNKNOWN_COLUMN);
    }
}
