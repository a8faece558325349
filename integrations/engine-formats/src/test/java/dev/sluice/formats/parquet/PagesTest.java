package dev.sluice.formats.parquet;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.formats.parquet.Sample.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.Parquet;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages as various writers lay them out, rightly and wrongly. */
class PagesTest extends ParquetFixture {
    private static final String EVERY_TYPE = """
            SELECT i % 3 = 0 AS flag, (i % 100)::TINYINT AS tiny, nullif(i % 999, 5)::SMALLINT AS small, (i * i)::INTEGER AS medium,
              (hash(i) >> 1)::BIGINT AS large, hash(i) AS unsigned, (hash(i) >> 32)::UINTEGER AS half, (i / 7)::FLOAT AS single,
              CASE WHEN i % 11 > 0 THEN i / 3 END AS twice, (i / 8)::DECIMAL(8,2) AS price, (-i / 8)::DECIMAL(15,3) AS sum,
              (i * 1e20)::DECIMAL(35,5) AS wide, 'word ' || i % 5 AS few, CASE WHEN i % 9 > 0 THEN repeat('é', i % 20) || i END AS many,
              ('b' || i)::BLOB AS bytes, DATE '1960-01-01' + i::INTEGER * 9 AS day, TIME '01:02:03' + to_microseconds(i) AS time,
              TIMESTAMP '2024-01-01' + to_seconds(i) AS local, to_timestamp(i) AS instant, md5(i::VARCHAR)::UUID AS id,
              CASE WHEN i % 7 > 0 THEN [[i, NULL], [], NULL, range(i % 4)] END AS lists,
              CASE WHEN i % 5 > 0 THEN {a: nullif(i % 3, 0), b: [{c: 'x' || i}]} END AS nested, MAP {'k' || i: [i], 'none': NULL} AS pairs
            FROM range(2500) AS numbers(i)
            """;

    private static Reference duckdb;
    private static List<Object> everyType;

    @BeforeAll
    static void connect() throws SQLException {
        duckdb = new Reference();
        everyType = duckdb.query(EVERY_TYPE);
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duckdb.close();
    }

    @ParameterizedTest
    @CsvSource({"v1,uncompressed", "v1,snappy", "v1,gzip", "v2,uncompressed", "v2,zstd", "v2,lz4_raw"})
    void everyTypeThatDuckDbWritesIsRead(String version, String codec) throws SQLException {
        Path file = folder.resolve(version + codec + ".parquet");
        duckdb.execute("COPY (" + EVERY_TYPE + ") TO '" + file + "' (PARQUET_VERSION " + version + ", COMPRESSION "
                + codec + ", ROW_GROUP_SIZE 2048)");
        Table table = Parquet.table(file);

        assertThat(Reference.comparable(table.rowType(), rows(table))).containsExactlyElementsOf(everyType);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET_1_0", "PARQUET_2_0"})
    void aGzipPageMayHaveSeveralMembers(WriterVersion version) {
        Object[] values = LongStream.range(0, 513).map(i -> i * i).boxed().toArray();
        Sample sample = Sample.of("optional int64 x;")
                .writer(writer -> writer.withWriterVersion(version))
                .compressed(
                        CompressionCodec.GZIP,
                        plain -> SampleChunk.concat(
                                gzip(plain, 0, plain.length / 2), gzip(plain, plain.length / 2, plain.length)));

        assertThat(values(sample.values(values))).containsExactly(values);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SNAPPY", "ZSTD", "GZIP", "LZ4_RAW"})
    void aSecondVersionPageOfNullsMayHaveNoValuesToDecompress(CompressionCodec codec) {
        Sample sample = Sample.of("optional float x;")
                .writer(writer ->
                        writer.withWriterVersion(WriterVersion.PARQUET_2_0).withDictionaryEncoding(false));

        assertThat(values(sample.compressed(codec, UnaryOperator.identity()).values(null, null)))
                .containsExactly(null, null);
    }

    @Test
    void aSecondVersionPageMayBeLeftUncompressed() {
        Sample sample = Sample.of("optional int32 x;")
                .writer(writer ->
                        writer.withWriterVersion(WriterVersion.PARQUET_2_0).withDictionaryEncoding(false))
                .compressed(CompressionCodec.SNAPPY, UnaryOperator.identity())
                .chunks(chunk -> chunk.pages.forEach(page -> page.header.data_page_header_v2.setIs_compressed(false)));

        assertThat(values(sample.values(1, null, 3))).containsExactly(1, null, 3);
    }

    @Test
    void aChunkMayHaveMorePagesThanAShortCounts() {
        Object[] values = IntStream.range(0, 33_000).mapToObj(i -> i % 3 == 0).toArray();

        assertThat(values(Sample.of("required boolean x;").pageRows(1).values(values)))
                .isEqualTo(List.of(values));
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET_1_0", "PARQUET_2_0"})
    void aChunkMayGiveUpItsDictionaryAndHavePagesOfNulls(WriterVersion version) {
        Object[] values = IntStream.range(0, 3000)
                .mapToObj(i -> i / 100 % 4 == 0 ? null : "value " + (i < 1000 ? i % 3 : i))
                .toArray();
        Sample sample = Sample.of("optional binary x (UTF8);")
                .pageRows(100)
                .writer(writer -> writer.withWriterVersion(version).withDictionaryPageSize(500));

        assertThat(values(sample.values(values))).containsExactly(values);
    }

    @Test
    void pagesWithoutValuesAndIndexPagesArePassedOver() {
        Sample sample = Sample.of("required int32 x;")
                .pageRows(2)
                .writer(writer -> writer.withDictionaryEncoding(false))
                .chunks(chunk -> {
                    PageHeader empty = new PageHeader(PageType.DATA_PAGE, 0, 0)
                            .setData_page_header(new DataPageHeader(0, Encoding.PLAIN, Encoding.RLE, Encoding.RLE));
                    chunk.pages.add(1, new SampleChunk.Page(empty, new byte[0], 0));
                    chunk.pages.add(0, new SampleChunk.Page(new PageHeader(PageType.INDEX_PAGE, 3, 3), new byte[3], 0));
                });

        assertThat(values(sample.values(1, 2, 3))).containsExactly(1, 2, 3);
    }

    @Test
    void aPageHeaderMayBeLarge() {
        byte[] bound = new byte[300_000];
        Sample sample = Sample.of("required binary x (UTF8);")
                .chunks(chunk ->
                        chunk.pages.get(0).header.data_page_header.setStatistics(new Statistics().setMax_value(bound)));

        assertThat(values(sample.values("a", "b"))).containsExactly("a", "b");
    }

    @Test
    void aPageThatClaimsMoreValuesThanItHasIsRefused() {
        Sample sample = Sample.of("optional int32 x;")
                .values(1, null, 3)
                .chunks(chunk -> chunk.pages.get(0).header.data_page_header.num_values = 300)
                .metadata(chunk -> chunk.num_values = 300)
                .footer(footer -> footer.row_groups.get(0).num_rows = 300);

        assertRefused(sample, MALFORMED_FILE, "row group 0, column \"x\"");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1, 100, 1 << 30})
    void aSizeThatAPageCannotDecompressToIsNotAllocated(int size) {
        Sample sample = Sample.of("required int32 x;")
                .values(1)
                .compressed(CompressionCodec.GZIP, plain -> gzip(plain, 0, plain.length))
                .chunks(chunk -> chunk.pages.get(0).header.setUncompressed_page_size(size));

        assertRefused(sample, MALFORMED_FILE, "row group 0, column \"x\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "gzip", "zstd", "lz4_raw"})
    void aPageThatCompressesAsWellAsAnyCanIsRead(String codec) throws SQLException {
        Path file = folder.resolve(codec + "-alike.parquet");
        duckdb.execute("COPY (SELECT repeat('a', 4000000)) TO '" + file + "' (COMPRESSION " + codec + ")");

        assertThat(firstColumn(rows(Parquet.table(file)))).containsExactly("a".repeat(4_000_000));
    }

    @Test
    void aFewBytesThatClaimAnEndlessListMeetTheMemoryLimit() {
        // Repetition levels of one 0 and a run of 1s, and definition levels that say "a null element" for each.
        byte[] levels = HexFormat.of().parseHex("08000000" + "0200" + "feffffff0701" + "06000000" + "808080800801");
        Sample sample = Sample.of("required group x (LIST) { repeated group list { optional int32 e; } }")
                .writer(writer -> writer.withDictionaryEncoding(false))
                .values(list(list(list())), list(list(list())))
                .footer(footer -> footer.row_groups.get(0).num_rows = 1)
                .chunks(chunk -> {
                    chunk.pages.get(0).body = levels;
                    chunk.pages
                            .get(0)
                            .header
                            .setUncompressed_page_size(levels.length)
                            .data_page_header
                            .setNum_values(1 << 30);
                });

        try (Task task = engine.newTask(
                PlanBuilder.scan(table(sample)).build(),
                TaskOptions.builder().memoryLimit(32 << 20).build())) {
            assertThatThrownBy(() -> task.start(1).toRows()).hasMessageStartingWith("MEMORY_LIMIT");
        }
    }

    @Test
    void aColumnThatEndsBeforeItsRowGroupIsRefused() {
        for (String repetition : List.of("optional", "repeated")) {
            Object value = repetition.equals("repeated") ? list(1, 2) : 1;
            Sample sample = Sample.of(repetition + " int32 x;")
                    .pageRows(1)
                    .values(value, value, value)
                    .chunks(chunk -> chunk.pages.remove(2));
            assertRefused(sample, MALFORMED_FILE, "row group 0, column \"x\"");
        }
    }

    @Test
    void aListThatStartsInTheMiddleOfARowIsRefused() {
        // The first byte of packed repetition levels comes after their length and the header of their run.
        Sample sample = Sample.of("repeated int32 x;")
                .values(list(1, 2), list(3))
                .chunks(chunk -> chunk.pages.get(0).body[5] = 0b101);

        assertRefused(sample, MALFORMED_FILE, "row group 0, column \"x\"");
    }

    private static byte[] gzip(byte[] bytes, int from, int to) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream member = new GZIPOutputStream(out)) {
            member.write(bytes, from, to - from);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }
}
