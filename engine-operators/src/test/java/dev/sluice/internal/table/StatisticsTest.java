package dev.sluice.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sluice.connector.TableStatistics;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class StatisticsTest {
    private static final int ROWS = 200_000;

    static Stream<Arguments> columns() {
        Random random = new Random(1);
        return Stream.of(
                column("unique", Type.BIGINT, row -> 7L * row),
                column("clustered", Type.BIGINT, row -> 32L * (row / 4)),
                column("scattered", Type.INTEGER, row -> random.nextInt(50_000)),
                column("few", Type.DOUBLE, row -> row % 50 / 2.0),
                column("in a dictionary", Type.VARCHAR, row -> "word " + random.nextInt(300)),
                column("clustered text", Type.VARCHAR, row -> "order " + row / 3));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("columns")
    void countsDistinctValuesWithinATenthFromAllPagesOrFromAFew(String shape, Type type, List<?> values) {
        long distinct = values.stream().distinct().count();
        try (MemoryTable table = table(type, values);
                SegmentSnapshot rows = (SegmentSnapshot) table.snapshot()) {
            assertThat(table.statistics().distinctCount("x").orElseThrow()).isCloseTo(distinct, withinPercentage(10));
            assertThat(ColumnSurvey.of(rows.segments(), 0, type, 2L * ROWS).distinct())
                    .isCloseTo(distinct, withinPercentage(10));
        }
    }

    static Stream<Arguments> bounds() {
        return Stream.of(
                Arguments.of(Type.INTEGER, -3, 4),
                Arguments.of(Type.DATE, LocalDate.of(1969, 1, 1), LocalDate.of(2000, 2, 29)),
                Arguments.of(Type.decimal(7, 2), new BigDecimal("-0.50"), new BigDecimal("12.25")),
                Arguments.of(Type.decimal(38, 0), new BigDecimal("-" + "9".repeat(30)), BigDecimal.TEN),
                Arguments.of(Type.DOUBLE, -0.5, 1e300),
                Arguments.of(Type.VARCHAR, "apple", "éclair"));
    }

    @ParameterizedTest
    @MethodSource("bounds")
    void nullIsNeitherABoundNorAValue(Type type, Object least, Object greatest) {
        try (MemoryTable table = table(type, Arrays.asList(greatest, null, least, least, least, least));
                MemoryTable nulls = table(type, Arrays.asList(null, null))) {
            TableStatistics statistics = table.statistics();

            assertThat(statistics.rowCount()).hasValue(6);
            assertThat(statistics.distinctCount("x")).hasValue(2);
            assertThat(statistics.min("x")).hasValue(least);
            assertThat(statistics.max("x")).hasValue(greatest);
            assertThat(nulls.statistics().distinctCount("x")).hasValue(0);
            assertThat(nulls.statistics().min("x")).isEmpty();
        }
    }

    @Test
    void figuresAreKeptUntilTheRowsChange() {
        try (MemoryTable table = table(Type.INTEGER, List.of());
                MemoryTable more = table(Type.INTEGER, List.of(1, 9))) {
            assertThat(table.statistics().distinctCount("x")).hasValue(0);
            assertThat(table.statistics()).isSameAs(table.statistics());

            table.append(more);

            assertThat(table.statistics().distinctCount("x")).hasValue(2);
            assertThat(table.statistics().max("x")).hasValue(9);
        }
    }

    private static Arguments column(String shape, Type type, IntFunction<Object> value) {
        return Arguments.of(
                shape, type, IntStream.range(0, ROWS).mapToObj(value).toList());
    }

    private static MemoryTable table(Type type, List<?> values) {
        return MemoryTable.ofRows(
                RowType.of("x", type),
                values.stream().map(value -> Arrays.asList(value)).toList());
    }
}
