package dev.sluice.formats.parquet;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.FileSet;
import dev.sluice.formats.Parquet;
import dev.sluice.formats.RangeReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FooterTest extends ParquetFixture {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    private static Sample sample() {
        return Sample.of("required int32 x;").values(7, 7, 7, 8, 8, 8, 7, 7);
    }

    @Test
    void aFileOfAnotherFormatIsToldAsSuch() {
        assertRefused(save("id,name\n1,one\n2,two\n".getBytes(UTF_8)), MALFORMED_FILE, "is not a Parquet file");
        assertRefused(save(MAGIC), MALFORMED_FILE, "is not a Parquet file", "only 4 bytes");
    }

    @Test
    void aTruncatedFileIsToldAsSuch() {
        byte[] whole = sample().bytes();
        assertRefused(save(Arrays.copyOf(whole, whole.length - 9)), MALFORMED_FILE, "truncated");
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, Integer.MAX_VALUE, -1})
    void aFooterLongerThanItsFileIsRefused(int length) {
        byte[] bytes = sample().bytes();
        ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).putInt(bytes.length - 8, length);
        assertRefused(save(bytes), MALFORMED_FILE, "claims a footer of " + Integer.toUnsignedString(length));
    }

    @Test
    void aShortFooterTakesOneRead() {
        byte[] bytes = sample().bytes();
        AtomicLong reads = new AtomicLong();
        Table table =
                Parquet.table(FileSet.of(List.of(new FileSet.Entry("short", bytes.length)), (name, offset, length) -> {
                    reads.incrementAndGet();
                    return CompletableFuture.completedFuture(ByteBuffer.wrap(bytes, (int) offset, length));
                }));

        assertThat(table.rowType().names()).containsExactly("x");
        assertThat(reads).hasValue(1);
    }

    @Test
    void aFooterPastTheLimitIsNotFetched() {
        FileSet.Entry huge = new FileSet.Entry("huge", 1L << 40);
        RangeReader trailer = (name, offset, length) -> CompletableFuture.completedFuture(ByteBuffer.allocate(length)
                .order(LITTLE_ENDIAN)
                .putInt(length - 8, 1 << 30)
                .put(length - 4, MAGIC));

        assertThatThrownBy(
                        () -> Parquet.table(FileSet.of(List.of(huge), trailer)).rowType())
                .hasMessageContainingAll("UNSUPPORTED_FILE", "huge has a footer of 1073741824 bytes");
    }

    @Test
    void aFooterLongerThanTheFirstReadIsFetchedWhole() {
        Sample sample = sample().footer(
                        footer -> footer.addToKey_value_metadata(new KeyValue("note").setValue("x".repeat(200_000))));
        assertThat(values(sample)).hasSize(8);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "29fcffffffff07", // a schema of 2^31 elements
                "68ffffffff07", // a writer's name of 2 GiB
                "68ffffffff0f" // and of -1 bytes
            })
    void aSizeThatTheFooterCannotHoldIsNotAllocated(String footer) {
        assertRefused(
                save(Sample.withFooter(MAGIC, HexFormat.of().parseHex(footer))),
                MALFORMED_FILE,
                "footer that cannot be read");
    }

    @ParameterizedTest
    @ValueSource(bytes = {0x19, 0x1a, 0x1c})
    void listsSetsAndStructuresWithoutEndDoNotOverflowTheStack(byte nested) {
        byte[] footer = new byte[100_000];
        Arrays.fill(footer, nested);
        assertRefused(save(Sample.withFooter(MAGIC, footer)), MALFORMED_FILE, "nests deeper");
    }

    @Test
    void aFooterOfMillionsOfTinyEntriesIsRefusedBeforeTheyAreMade() {
        byte[] footer = Arrays.copyOf(HexFormat.of().parseHex("29fc80808002"), 5 << 20);
        assertRefused(save(Sample.withFooter(MAGIC, footer)), MALFORMED_FILE, "more than the limit");
    }

    @Test
    void aChunkMustLieWithinTheFile() {
        String place = "row group 0, column \"x\"";
        assertRefused(sample().metadata(chunk -> chunk.total_compressed_size = Long.MAX_VALUE), MALFORMED_FILE, place);
        assertRefused(sample().metadata(chunk -> chunk.total_compressed_size = -1), MALFORMED_FILE, place);
        assertRefused(
                sample().metadata(chunk -> chunk.setDictionary_page_offset(0).setData_page_offset(-8)),
                MALFORMED_FILE,
                place);
    }

    @Test
    void aRowGroupMustAgreeWithItsChunksAndTheSchema() {
        assertRefused(
                sample().footer(footer -> footer.row_groups.get(0).num_rows = 7),
                MALFORMED_FILE,
                "8 values for 7 rows");
        assertRefused(sample().footer(footer -> footer.row_groups.get(0).num_rows = -1), MALFORMED_FILE, "row group 0");
        assertRefused(sample().footer(footer -> footer.row_groups.get(0).columns.clear()), MALFORMED_FILE, "0 columns");
        assertRefused(
                sample().footer(footer ->
                        footer.row_groups.get(0).columns.get(0).unsetMeta_data()),
                MALFORMED_FILE,
                "column \"x\"");
        assertRefused(
                sample().leaf(leaf -> leaf.setType(org.apache.parquet.format.Type.FLOAT)),
                MALFORMED_FILE,
                "INT32",
                "FLOAT");
    }

    @Test
    void pagesInAnotherFileAreRefused() {
        assertRefused(
                sample().footer(footer ->
                        footer.row_groups.get(0).columns.get(0).setFile_path("part-0.parquet")),
                UNSUPPORTED_FILE,
                "another file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LZO", "BROTLI"})
    void aMissingCodecIsNamedOnlyWhenItsColumnIsRead(CompressionCodec codec) {
        Sample sample = Sample.of("required int32 x; required int32 y;")
                .rows(List.of(List.of(1, 2)))
                .footer(footer ->
                        footer.row_groups.get(0).columns.get(1).meta_data.setCodec(codec));

        assertThat(rows(PlanBuilder.scan(table(sample)).select("x"))).containsExactly(List.of(1));
        assertRefused(sample, UNSUPPORTED_FILE, codec + " compression", "column \"y\"");
    }

    @Test
    void theDictionaryIsFoundWhereverWritersSayItIs() {
        List<Object> expected = values(sample());
        List<Consumer<ColumnMetaData>> quirks = List.of(
                chunk -> chunk.setData_page_offset(chunk.dictionary_page_offset),
                chunk -> chunk.setData_page_offset(chunk.dictionary_page_offset).setDictionary_page_offset(0),
                chunk -> chunk.setData_page_offset(chunk.dictionary_page_offset).setDictionary_page_offset(9999),
                chunk -> chunk.setData_page_offset(chunk.dictionary_page_offset).unsetDictionary_page_offset(),
                chunk -> chunk.setData_page_offset(0));

        assertThat(quirks)
                .allSatisfy(
                        quirk -> assertThat(values(sample().metadata(quirk))).isEqualTo(expected));
    }

    @Test
    void aSizeThatAnOldWriterUnderstatesIsMadeUpFor() {
        Sample understated = sample().withoutPageIndex().metadata(chunk -> chunk.total_compressed_size -= 5);
        assertRefused(understated.footer(footer -> footer.setCreated_by("parquet-mr version 1.12.0")), MALFORMED_FILE);
        assertThat(values(understated.footer(footer -> footer.setCreated_by("parquet-mr version 1.2.8 (build 1)"))))
                .hasSize(8);
    }

    @Test
    void aFileMayHaveNoRowGroupsOrEmptyOnes() {
        assertThat(values(Sample.of("required int32 x;"))).isEmpty();
        assertThat(values(Sample.of("required int32 x;").values().values(1).values()))
                .containsExactly(1);
    }

    @Test
    void theFootersOwnCountOfRowsIsNotBelieved() {
        assertThat(values(sample().footer(footer -> footer.num_rows = 0))).hasSize(8);
    }
}
