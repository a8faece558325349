package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.ParquetSamples.Sample;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ParquetWriteTest {
    private static final Engine ENGINE = Engine.create();
    private static Connection duckDb;

    private Path file;

    @BeforeAll
    static void connect() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
        }
    }

    @BeforeEach
    void nameTheFile(@TempDir Path folder) {
        file = folder.resolve("out.parquet");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duckDb.close();
        ENGINE.close();
    }

    @ParameterizedTest
    @EnumSource
    void duckDbReadsEveryTypeBackEqual(Parquet.Codec codec) throws SQLException {
        write(PlanBuilder.values(ParquetSamples.TYPE, ParquetSamples.rows(250)), Parquet.format(codec, 100));

        assertThat(ask("SELECT count(DISTINCT row_group_id), min(compression) FROM parquet_metadata($)"))
                .containsExactly("3", codec.name());
        for (int column = 0; column < ParquetSamples.COLUMNS.size(); column++) {
            List<String> samples = ParquetSamples.COLUMNS.get(column).values().stream()
                    .map(Sample::sql)
                    .toList();
            String expected = samples + "[file_row_number % " + samples.size() + " + 1]";
            assertThat(ask("SELECT count(*) FROM (SELECT c" + column + " AS a, " + expected
                            + " AS b FROM read_parquet($, file_row_number = true))"
                            + " WHERE a IS NOT DISTINCT FROM b AND typeof(a) = typeof(b)"))
                    .as("equal rows of %s", ParquetSamples.TYPE.type(column))
                    .containsExactly("250");
        }
    }

    @ParameterizedTest
    @EnumSource
    void ourReaderReadsEveryTypeBackEqual(Parquet.Codec codec) {
        PlanBuilder rows = PlanBuilder.values(ParquetSamples.TYPE, ParquetSamples.rows(60));
        write(rows, Parquet.format(codec, 25));

        PlanBuilder scan = PlanBuilder.scan(Parquet.table(file));
        assertThat(scan.build().outputType()).isEqualTo(ParquetSamples.TYPE);
        assertThat(Arrays.deepToString(cells(scan))).isEqualTo(Arrays.deepToString(cells(rows)));
    }

    @Test
    void listsOverManyPagesAreFoundByTheirIndexesAndAQueryMayReplaceItsOwnInput() {
        RowType type = RowType.of("n", Type.INTEGER, "list", Type.list(Type.INTEGER));
        List<List<Object>> rows = IntStream.range(0, 50_000)
                .mapToObj(n -> List.<Object>of(n, Collections.nCopies(n % 4, n)))
                .toList();
        write(PlanBuilder.values(type, rows));

        write(PlanBuilder.scan(Parquet.table(file)).filter(col("n").ge(49_000)));

        try (Task task = ENGINE.newTask(PlanBuilder.scan(Parquet.table(file)).build())) {
            assertThat(task.toRows()).isEqualTo(rows.subList(49_000, 50_000));
        }
    }

    @Test
    void noRowsGiveAFileWithItsColumns() throws SQLException {
        write(PlanBuilder.values(ParquetSamples.TYPE, List.of()), Parquet.format());

        assertThat(ask("SELECT count(c0), count(c23) FROM $")).containsExactly("0", "0");
    }

    @Test
    void aSortOnManyDriversKeepsItsOrderInPagesThatTheIndexesDescribe() throws Exception {
        PlanBuilder plan = column(Type.BIGINT, LongStream.range(0, 100_000).mapToObj(n -> n * 7919 % 100_000))
                .repartition()
                .orderBy(asc("c"));
        try (Task task =
                ENGINE.newTask(plan.then(Parquet.format().writeTo(file)).build())) {
            task.start(3).toRows();
        }

        assertThat(ask("SELECT count(*) FROM read_parquet($, file_row_number = true) WHERE c = file_row_number"))
                .containsExactly("100000");
        ColumnChunk chunk = firstChunk();
        ColumnIndex index = Util.readColumnIndex(from(chunk.getColumn_index_offset()));
        List<PageLocation> pages =
                Util.readOffsetIndex(from(chunk.getOffset_index_offset())).getPage_locations();
        assertThat(index.getBoundary_order()).isEqualTo(BoundaryOrder.ASCENDING);
        assertThat(pages).hasSizeGreaterThan(3);
        for (int page = 0; page < pages.size(); page++) {
            InputStream in = from(pages.get(page).getOffset());
            PageHeader header = Util.readPageHeader(in);
            CRC32 checksum = new CRC32();
            checksum.update(in.readNBytes(header.getCompressed_page_size()));
            long first = pages.get(page).getFirst_row_index();

            assertThat(header.getCrc()).isEqualTo((int) checksum.getValue());
            assertThat(littleEndian(index.getMin_values().get(page)).getLong()).isEqualTo(first);
            assertThat(littleEndian(index.getMax_values().get(page)).getLong())
                    .isEqualTo(first + header.getData_page_header().getNum_values() - 1);
        }
    }

    @Test
    void aDictionaryThatOutgrowsItsLimitGivesWayToPlainPages() throws SQLException {
        write(column(Type.VARCHAR, IntStream.range(0, 120_000).mapToObj(n -> "value " + (n < 50_000 ? n % 5 : n))));

        assertThat(ask("SELECT count(*) FROM read_parquet($, file_row_number = true) WHERE c = 'value ' ||"
                        + " if(file_row_number < 50000, file_row_number % 5, file_row_number)"))
                .containsExactly("120000");
        assertThat(ask("SELECT encodings FROM parquet_metadata($)")).containsExactly("PLAIN, RLE, RLE_DICTIONARY");
    }

    @Test
    void boundsTakeInBothZerosAndAChunkWithANanHasNone() throws Exception {
        write(column(Type.DOUBLE, Stream.of(0.0, null)));
        Statistics zero = firstChunk().getMeta_data().getStatistics();
        assertThat(littleEndian(zero.bufferForMin_value()).getLong()).isEqualTo(Long.MIN_VALUE);
        assertThat(littleEndian(zero.bufferForMax_value()).getLong()).isZero();
        assertThat(zero.getNull_count()).isOne();

        write(column(Type.DOUBLE, Stream.of(1.0, Double.NaN, null)));
        assertThat(firstChunk().getMeta_data().getStatistics())
                .isEqualTo(new Statistics().setNull_count(1).setNan_count(1));
        assertThat(firstChunk().isSetColumn_index_offset()).isFalse();
        assertThat(ask("SELECT count(*) FROM $ WHERE c > 2")).containsExactly("1");
    }

    @Test
    void boundsOfStringsAreUnsignedAndShortAndThoseOfWideDecimalsSigned() throws SQLException {
        String bounds = "SELECT stats_min_value, stats_max_value FROM parquet_metadata($)";
        write(column(Type.VARCHAR, Stream.of("z", "é".repeat(100), "a".repeat(100))));
        assertThat(ask(bounds)).containsExactly("a".repeat(64), "é".repeat(31) + "ê");

        write(column(Type.decimal(30, 0), Stream.of(1, -5, 300)));
        assertThat(ask(bounds)).containsExactly("-5", "300");
    }

    @Test
    void moreBytesThanTheMemoryLimitAreWrittenInRowGroupsThatFit() throws Exception {
        byte[] noise = new byte[200_000];
        new Random(1).nextBytes(noise);
        PlanBuilder plan = column(Type.INTEGER, IntStream.range(0, 250).boxed())
                .project(lit(noise).as("c"))
                .then(Parquet.format().writeTo(file));
        try (Task task = ENGINE.newTask(
                plan.build(), TaskOptions.builder().memoryLimit(32 << 20).build())) {
            task.toRows();
        }

        assertThat(ask("SELECT sum(octet_length(c)) FROM $")).containsExactly("50000000");
        assertThat(firstChunk().getMeta_data().getTotal_compressed_size()).isBetween(1L << 20, 5L << 20);
    }

    @Test
    void whatParquetCannotHoldIsRefusedWithTheReason() {
        for (Interval interval : List.of(
                new Interval(-1, 0, 0),
                new Interval(0, -1, 0),
                new Interval(0, 0, 1),
                new Interval(0, 0, 1000L << 32))) {
            assertThatThrownBy(() -> write(column(Type.INTERVAL, Stream.of(interval))))
                    .hasMessageContainingAll("INVALID_CAST", "whole milliseconds", "\"c\"");
        }
        assertThatThrownBy(() -> write(column(Type.struct(RowType.EMPTY), Stream.of())))
                .hasMessageContainingAll("UNSUPPORTED_TYPE", "a struct without fields");
        assertThatThrownBy(() -> Parquet.format(Parquet.Codec.ZSTD, 0)).hasMessageStartingWith("INVALID_ARGUMENT");
        assertThat(file).doesNotExist();
    }

    private static PlanBuilder column(Type type, Stream<?> values) {
        return PlanBuilder.values(
                RowType.of("c", type), values.map(Collections::singletonList).toList());
    }

    /** As arrays, which print the bytes of binary values. */
    private static Object[] cells(PlanBuilder plan) {
        try (Task task = ENGINE.newTask(plan.build())) {
            return task.toRows().stream().map(List::toArray).toArray();
        }
    }

    private void write(PlanBuilder plan) {
        write(plan, Parquet.format());
    }

    private void write(PlanBuilder plan, OutputFormat format) {
        try (Task task = ENGINE.newTask(plan.then(format.writeTo(file)).build())) {
            task.toRows();
        }
    }

    /** The first row of DuckDB's answer, with the file in place of {@code $}. */
    private List<String> ask(String query) throws SQLException {
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query.replace("$", "'" + file + "'"))) {
            assertThat(result.next()).isTrue();
            List<String> row = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
            }
            return row;
        }
    }

    private ColumnChunk firstChunk() throws IOException {
        long end = Files.size(file) - 8;
        int length = littleEndian(ByteBuffer.wrap(from(end).readNBytes(4))).getInt();
        FileMetaData footer = Util.readFileMetaData(from(end - length));
        return footer.getRow_groups().get(0).getColumns().get(0);
    }

    private InputStream from(long offset) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        return new ByteArrayInputStream(bytes, (int) offset, bytes.length);
    }

    private static ByteBuffer littleEndian(ByteBuffer bytes) {
        return bytes.order(ByteOrder.LITTLE_ENDIAN);
    }
}
