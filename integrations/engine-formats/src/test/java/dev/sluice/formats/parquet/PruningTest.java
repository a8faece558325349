package dev.sluice.formats.parquet;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.formats.parquet.Sample.list;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IEEE754TotalOrder;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.junit.jupiter.api.Test;

/** That something was skipped is shown by ruining it first: a query that read it would fail. */
class PruningTest extends ParquetFixture {
    private static final Expression X = col("x");
    private static final double NAN = Double.NaN;

    private static void assertFinds(Sample sample, Expression filter, Object... expected) {
        assertThat(firstColumn(rows(table(sample), filter)))
                .as(filter.toString())
                .containsExactly(expected);
    }

    /** Leaves the sample ruined. */
    private static void assertSkipped(Sample sample, Expression... filters) {
        sample.withoutPageIndex().chunks(SampleChunk::ruin);
        assertRefused(sample, MALFORMED_FILE);
        for (Expression filter : filters) {
            assertFinds(sample, filter);
        }
    }

    private static byte[] bytes(double value) {
        return ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putDouble(value).array();
    }

    private static Sample doubles(double min, double max, Object... values) {
        return Sample.of("optional double x;")
                .values(values)
                .withoutPageIndex()
                .statistics(statistics -> statistics.setMin_value(bytes(min)).setMax_value(bytes(max)));
    }

    private static Sample numbers(int count) {
        return Sample.of("required int32 x; optional binary word (UTF8); repeated int32 many;")
                .pageRows(10)
                .rows(IntStream.range(0, count)
                        .mapToObj(i -> list(i, "word " + i % 2, Collections.nCopies(i % 3, i)))
                        .toList());
    }

    @Test
    void aRowGroupOutsideAFilterIsNotRead() {
        Sample sample = Sample.of("optional int32 x;").values(10, 20);
        assertFinds(sample, X.ge(20), 20);
        assertFinds(sample, X.le(10), 10);
        assertFinds(sample, X.in(1, 20, 30), 20);
        assertSkipped(sample, X.gt(20), X.lt(10), X.eq(21), X.in(9, 21), X.isNull());
    }

    @Test
    void aRowGroupOfNullsMatchesOnlyIsNull() {
        Sample sample = Sample.of("optional int32 x;").values(null, null);
        assertFinds(sample, X.isNull(), null, null);
        assertSkipped(sample, X.isNotNull(), X.gt(0), X.in(1, 2));
    }

    @Test
    void aJoinsFilterSkipsRowGroups() {
        Sample sample = Sample.of("required int32 x;")
                .values(1, 2)
                .values(3, 4)
                .values(5, 6)
                .chunks(chunk -> {
                    if (chunk.group != 1) {
                        chunk.ruin();
                    }
                });
        PlanBuilder keys = PlanBuilder.values(RowType.of("key", Type.INTEGER), List.of(List.of(4)));

        assertThat(firstColumn(rows(PlanBuilder.scan(table(sample)).join(keys, "x", "key"))))
                .containsExactly(4);
    }

    @Test
    void notANumberIsAboveBoundsThatLeaveItOut() {
        Sample sample = doubles(2.5, 2.5, 2.5, NAN);
        assertFinds(sample, X.gt(9.0), NAN);
        assertFinds(sample, X.eq(NAN), NAN);
        assertFinds(sample, X.in(1.0, NAN), NAN);
        assertSkipped(sample, X.lt(2.0), X.between(9.0, 10.0), X.in(1.0, 9.0));
    }

    @Test
    void aCountOfNoNaNsLetsTheUpperBoundBeUsed() {
        assertFinds(doubles(2.5, 2.5, 2.5, NAN).statistics(statistics -> statistics.setNan_count(1)), X.gt(9.0), NAN);
        Sample total = doubles(2.5, 2.5, 2.5)
                .statistics(statistics -> statistics.setNan_count(0))
                .footer(footer ->
                        footer.column_orders.set(0, ColumnOrder.IEEE_754_TOTAL_ORDER(new IEEE754TotalOrder())));
        assertSkipped(total, X.gt(9.0), X.eq(NAN));
    }

    @Test
    void boundsWithANaNAreNotUsed() {
        assertFinds(doubles(NAN, NAN, NAN, 1.0), X.lt(2.0), 1.0);
        assertFinds(doubles(5, NAN, 5.0, NAN, 1.0), X.lt(2.0), 1.0);
    }

    @Test
    void eitherZeroIsWithinBoundsOfTheOther() {
        assertFinds(doubles(0.0, 0.0, -0.0), X.le(-0.0), -0.0);
        assertFinds(doubles(-0.0, -0.0, 0.0), X.eq(0.0), 0.0);
    }

    @Test
    void aMissingOrImpossibleCountOfNullsIsNotBelieved() {
        Sample sample = Sample.of("optional int32 x;").values(1, null).withoutPageIndex();
        assertFinds(sample.statistics(statistics -> statistics.setNull_count(0).unsetNull_count()), X.isNull(), (Object)
                null);
        assertFinds(sample.statistics(statistics -> statistics.setNull_count(2)), X.isNotNull(), 1);
    }

    @Test
    void unsignedBoundsCompareUnsigned() {
        Sample narrow = Sample.of("required int32 x (UINT_32);").values(5, -1);
        assertFinds(narrow, X.gt(3_000_000_000L), 4294967295L);
        assertSkipped(narrow, X.lt(5L));
        Sample wide = Sample.of("required int64 x (UINT_64);").values(5, -1);
        assertFinds(wide, X.gt(new BigDecimal("10000000000000000000")), new BigDecimal("18446744073709551615"));
        assertSkipped(wide, X.lt(new BigDecimal(5)));
    }

    @Test
    void textBoundsCompareAsUnsignedUtf8() {
        Sample sample = Sample.of("required binary x (UTF8);").values("b", "\uFFFD", "😀");
        assertFinds(sample, X.eq("\uFFFD"), "\uFFFD");
        assertSkipped(sample, X.lt("b"), X.gt("😀"));
    }

    @Test
    void aBoundMayBeCutWithinACharacter() {
        Sample sample = Sample.of("required binary x (UTF8);")
                .values("é")
                .statistics(statistics ->
                        statistics.setMin_value(new byte[] {(byte) 0xc3}).setMax_value(new byte[] {(byte) 0xc4}));
        assertFinds(sample, X.eq("é"), "é");
        assertSkipped(sample, X.eq("z"));
    }

    @Test
    void decimalsInBytesCompareSigned() {
        Supplier<Sample> sample =
                () -> Sample.of("required binary x (DECIMAL(5,2));").values(new byte[] {-1}, new byte[] {1, 0});
        assertFinds(sample.get(), X.lt(BigDecimal.ZERO), new BigDecimal("-0.01"));
        assertSkipped(sample.get(), X.gt(new BigDecimal("2.56")));
        Sample misordered = sample.get()
                .statistics(statistics -> statistics.setMax_value(new byte[] {0}))
                .footer(footer -> footer.setCreated_by("parquet-cpp version 1.5.1-SNAPSHOT"));
        assertFinds(misordered, X.gt(BigDecimal.ONE), new BigDecimal("2.56"));
    }

    @Test
    void theOldBoundsAreUsedOnlyForSignedNumbers() {
        Consumer<Statistics> old = statistics -> {
            statistics.setMin(statistics.min_value).setMax(statistics.max_value);
            statistics.unsetMin_value();
            statistics.unsetMax_value();
        };
        assertSkipped(
                Sample.of("required int32 x;").values(1, 2).statistics(old).footer(FileMetaData::unsetColumn_orders),
                X.gt(2));
        Sample text = Sample.of("required binary x (UTF8);")
                .values("a", "é", "z")
                .statistics(old.andThen(statistics -> statistics.setMax("z".getBytes(UTF_8))));
        assertFinds(text, X.gt("z"), "é");
    }

    @Test
    void boundsInAnOrderThatIsNotDeclaredOrNotKnownAreNotUsed() {
        Supplier<Sample> wrong = () -> Sample.of("required binary x (UTF8);")
                .values("a", "z")
                .statistics(statistics -> statistics.setMax_value(new byte[] {'b'}));
        assertSkipped(wrong.get(), X.eq("z"));
        assertFinds(wrong.get().footer(FileMetaData::unsetColumn_orders), X.eq("z"), "z");
        assertFinds(
                wrong.get()
                        .footer(footer ->
                                footer.column_orders.set(0, ColumnOrder.IEEE_754_TOTAL_ORDER(new IEEE754TotalOrder()))),
                X.eq("z"),
                "z");
    }

    @Test
    void boundsOfInt96AreNotUsed() {
        byte[] epoch = ByteBuffer.allocate(12)
                .order(LITTLE_ENDIAN)
                .putLong(0)
                .putInt(2_440_588)
                .array();
        Sample sample = Sample.of("required int96 x;")
                .values((Object) epoch)
                .statistics(statistics -> statistics.setMin_value(new byte[12]).setMax_value(new byte[12]));
        assertFinds(sample, X.eq(LocalDate.EPOCH.atStartOfDay()), LocalDate.EPOCH.atStartOfDay());
    }

    @Test
    void boundsInNanosecondsAreRoundedAsTheValuesAre() {
        Sample sample = Sample.of("required int64 x;")
                .values(-1, 1999)
                .leaf(leaf -> leaf.setLogicalType(
                        LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.NANOS(new NanoSeconds())))));
        assertFinds(sample, X.lt(Instant.EPOCH), Instant.EPOCH.minusNanos(1000));
        assertSkipped(sample, X.gt(Instant.EPOCH.plusNanos(1000)));
    }

    @Test
    void boundsOfTheWrongLengthOrWayRoundAreNotUsed() {
        Supplier<Sample> sample = () -> Sample.of("required int32 x;").values(1, 300);
        assertFinds(sample.get().statistics(statistics -> statistics.setMax_value(new byte[] {44})), X.gt(100), 300);
        assertFinds(
                sample.get().statistics(statistics -> statistics.setMax_value(new byte[] {1, 0, 0, 0, 0, 0, 0, 0})),
                X.gt(100),
                300);
        assertFinds(sample.get().statistics(statistics -> statistics.setMax_value(new byte[4])), X.gt(100), 300);
    }

    @Test
    void theNullsWithinAListOrStructSayNothingOfItself() {
        assertFinds(Sample.of("repeated int32 x;").values(list(), list()), X.isNotNull(), list(), list());
        assertThat(rows(
                        table(Sample.of("optional group x { optional int32 a; }")
                                .values(list(), list())),
                        X.isNotNull()))
                .hasSize(2);
    }

    @Test
    void onlyThePagesThatAFilterLeavesAreReadOfEveryColumn() {
        Sample sample = numbers(100)
                .chunks(chunk -> IntStream.range(0, 10)
                        .filter(page -> page != 2 && page != 7)
                        .forEach(page -> chunk.pages.get(page).ruin()));

        assertThat(rows(table(sample), X.in(20, 79)))
                .containsExactly(list(20, "word 0", list(20, 20)), list(79, "word 1", list(79)));
        assertRefused(sample, MALFORMED_FILE);
    }

    @Test
    void aRowGroupMayHaveNoPageLeft() {
        assertFinds(
                Sample.of("required int32 x;").pageRows(2).values(1, 2, 8, 9).chunks(SampleChunk::ruin), X.eq(5));
    }

    @Test
    void pagesOfNullsAreSkippedOrKept() {
        Supplier<Sample> sample =
                () -> Sample.of("optional int32 x;").pageRows(2).values(null, null, 1, 2);
        assertFinds(sample.get().chunks(chunk -> chunk.pages.get(0).ruin()), X.isNotNull(), 1, 2);
        assertFinds(sample.get().chunks(chunk -> chunk.pages.get(1).ruin()), X.isNull(), null, null);
    }

    @Test
    void aPageThatIsCalledNullAgainstItsCountIsRead() {
        Sample sample = Sample.of("optional int32 x;")
                .values(1, 2)
                .chunks(chunk -> chunk.columnIndex.setNull_pages(List.of(true)).setNull_counts(List.of(-1L)));
        assertFinds(sample, X.eq(2), 2);
    }

    @Test
    void aColumnWithoutAnOffsetIndexIsReadWhole() {
        Sample sample = numbers(100)
                .footer(footer -> footer.row_groups
                        .get(0)
                        .columns
                        .subList(1, 3)
                        .forEach(chunk -> chunk.setOffset_index_length(0)));
        assertThat(rows(table(sample), X.eq(55))).containsExactly(list(55, "word 1", list(55)));
    }

    @Test
    void aWrongOffsetIndexIsRefusedByTheQueriesThatUseIt() {
        Table table = table(numbers(100)
                .chunks(chunk ->
                        chunk.offsetEdit = index -> index.page_locations.get(3).setOffset(1L << 40)));

        assertThat(rows(table)).hasSize(100);
        assertThatThrownBy(() -> rows(table, X.eq(5)))
                .hasMessageContainingAll("MALFORMED_FILE", "page 3 is out of place", "row group 0, column \"x\"");
    }
}
