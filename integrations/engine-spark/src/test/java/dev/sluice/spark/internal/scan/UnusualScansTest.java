package dev.sluice.spark.internal.scan;

import static dev.sluice.spark.LocalSpark.assertSame;
import static dev.sluice.spark.LocalSpark.assertSameInOrder;
import static dev.sluice.spark.LocalSpark.nodeNames;
import static dev.sluice.spark.LocalSpark.nodes;
import static dev.sluice.spark.LocalSpark.session;
import static dev.sluice.spark.internal.scan.ParquetScansTest.EVERY_TYPE;
import static dev.sluice.spark.internal.scan.ParquetScansTest.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("spark-full")
class UnusualScansTest extends ScanFixture {
    /** Storage that only a scan's own options can name. */
    public static final class OwnStorage extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("own:///");
        }
    }

    public static final class OwnFormat extends ParquetFileFormat {
        private static final long serialVersionUID = 1;
    }

    @Test
    void whateverSparkWritesIsRead() {
        write(EVERY_TYPE, "spark.sql.parquet.writeLegacyFormat", "true", "spark.sql.parquet.compression.codec", "gzip");
        write(
                EVERY_TYPE,
                "spark.sql.parquet.outputTimestampType",
                "TIMESTAMP_MILLIS",
                "spark.sql.parquet.compression.codec",
                "zstd");
        write(EVERY_TYPE, "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS", "parquet.writer.version", "v2");
        write(EVERY_TYPE, "spark.sql.parquet.compression.codec", "lz4_raw");
        write(EVERY_TYPE, "spark.sql.parquet.compression.codec", "lz4");
        view();

        assertScanned("select * from t", 0);
        assertScanned("select * from t where ts > '1900-01-01' and d9 < 300 and s in ('é1', 'é2') and f > 10", 0);
    }

    @Test
    void aPageOfManyHadoopFramesIsRead() {
        write(
                "select id, repeat(md5(string(id)), 4) s from range(10000)",
                "spark.sql.parquet.compression.codec",
                "lz4");
        view();

        assertScanned("select * from t", 0);
    }

    @Test
    void partitionValuesOfEveryTypeAreColumns() {
        String query = EVERY_TYPE + " where id between 6 and 9";
        writer(query)
                .partitionBy("b", "i8", "i16", "i32", "f", "d", "d9", "d38", "s", "day", "ts", "local")
                .parquet(folder.toString());
        view(session().sql(query).schema().toDDL());

        assertScanned("select * from t", 0);
        assertScanned("select s, day from t where i32 is null", 0);
    }

    @Test
    void dynamicPruningAndAJoinsFilterBothSkipRows() {
        writer("select id, id % 4 part from range(4000)").partitionBy("part").parquet(folder + "/facts");
        writer("select id * 5 id, id part, 'k' || id k from range(4)").parquet(folder + "/keys");

        SparkPlan plan = assertSame("""
                select f.id from parquet.`%s/facts` f join parquet.`%s/keys` k on f.part = k.part and f.id = k.id
                where k.k = 'k2'
                """.formatted(folder, folder));

        assertThat(nodes(plan))
                .filteredOn(node ->
                        node.nodeName().equals("SluiceScan") && node.metrics().contains("numPartitions"))
                .singleElement()
                .satisfies(facts -> {
                    assertThat(facts.longMetric("numFiles").value()).isOne();
                    assertThat(facts.longMetric("numOutputRows").value()).isOne();
                });
    }

    @Test
    void bucketsNeedNoShuffleAndKeepTheirOrder() {
        writer("select id * 7919 % 1000 k, id from range(5000)")
                .option("path", folder.toString())
                .option("parquet.block.row.count.limit", 200)
                .bucketBy(3, "k")
                .sortBy("k")
                .saveAsTable("bucketed");

        run(
                () -> assertThat(nodeNames(assertSameInOrder("select k, max(string(id)) from bucketed group by k")))
                        .contains("SluiceScan", "SortAggregate")
                        .doesNotContain("Exchange", "Sort", "SluiceSort"),
                "spark.sql.legacy.bucketedTableScan.outputOrdering",
                "true");
        session().sql("drop table bucketed");
    }

    @Test
    void aScanThatPromisesOneTaskHasOne() {
        write("select id from range(3)");
        write("select id from range(5)");
        view();

        run(
                () -> assertThat(nodeNames(assertSame("select id, count(*) from t group by id")))
                        .contains("SluiceScan")
                        .doesNotContain("Exchange"),
                SQLConf.SINGLE_TASK_EXECUTION_ENABLED().key(),
                "true",
                SQLConf.SINGLE_TASK_EXECUTION_MAX_NUM_FILES().key(),
                "2");
    }

    @Test
    void aDefaultFillsOnlyTheFilesThatLackItsColumn() {
        session().sql("create table grown (id int) using parquet location '" + folder + "'");
        session().sql("insert into grown values (1)");
        session().sql("alter table grown add column n int default 42");
        session().sql("insert into grown values (2, null)");

        assertScanned("select * from grown", 1);
        session().sql("drop table grown");
    }

    @Test
    void namesAreMatchedAsTheSessionSays() {
        write("select 1 a, 2 A, 3 B", "spark.sql.caseSensitive", "true");
        view("a int, b int");

        run(() -> assertScanned("select * from t", 0), "spark.sql.caseSensitive", "true");
        assertFailsAlike("select * from t", "FAILED_READ_FILE");
    }

    @Test
    void oldCalendarsAndShiftedTimesAreLeftToSpark() throws IOException {
        write("select timestamp '1000-01-01 00:00:00' ts", "spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
        write("select timestamp '1000-01-01 00:00:00' ts");
        writeWithoutSpark("optional int32 day (DATE);", row -> row.append("day", -300_000));
        view("ts timestamp, day date");

        assertScanned("select * from t", 1);
        run(() -> assertScanned("select day from t", 1), "spark.sql.parquet.datetimeRebaseModeInRead", "LEGACY");
        run(() -> assertScanned("select ts from t", 2), "spark.sql.parquet.int96TimestampConversion", "true");
        run(() -> assertScanned("select * from t", 1), "spark.sql.parquet.enableVectorizedReader", "false");
        run(
                () -> assertFailsAlike("select day from t", "INCONSISTENT_BEHAVIOR_CROSS_VERSION"),
                "spark.sql.parquet.datetimeRebaseModeInRead",
                "EXCEPTION");
    }

    @Test
    void typesThatSparkDoesNotWriteAreReadOrRefusedAlike() throws IOException {
        writeWithoutSpark(
                """
                required int32 u8 (UINT_8); required int32 u16 (UINT_16); required int32 u32 (UINT_32);
                required int64 u64 (UINT_64); required binary text; required fixed_len_byte_array(2) fixed;
                required int64 nanos (TIMESTAMP(NANOS, true));
                """,
                row -> row.append("u8", 255)
                        .append("u16", 65_535)
                        .append("u32", -1)
                        .append("u64", -1L)
                        .append("text", "é")
                        .append("fixed", "ab")
                        .append("nanos", 1_234_567L));

        run(
                () -> {
                    view();
                    assertScanned("select u8, u16, u32, u64, text, fixed from t", 0);
                    assertScanned("select nanos from t", 1);
                },
                "spark.sql.parquet.binaryAsString",
                "true",
                "spark.sql.legacy.parquet.nanosAsLong",
                "true");
        view("nanos timestamp, fixed string, u64 int");
        for (String column : session().table("t").columns()) {
            assertFailsAlike("select " + column + " from t", "FAILED_READ_FILE");
        }
    }

    @Test
    void aBadFileFailsAsInSpark() throws IOException {
        Path file = writeWithoutSpark("required int32 n;", row -> row.append("n", 1));
        view();
        byte[] bytes = Files.readAllBytes(file);

        Arrays.fill(bytes, 4, 12, (byte) -1);
        Files.write(file, bytes);
        assertFailsAlike("select * from t", "FAILED_READ_FILE.NO_HINT");

        Files.write(file, new byte[bytes.length]);
        assertFailsAlike("select * from t", "FAILED_READ_FILE");

        Files.delete(file);
        assertFailsAlike("select * from t", "FAILED_READ_FILE.FILE_NOT_EXIST");
    }

    @Test
    void anEncryptedFileIsLeftToSpark() throws IOException {
        MessageType schema =
                MessageTypeParser.parseMessageType("message m { required int32 n; required int32 secret; }");
        byte[] key = "sixteen byte key".getBytes(UTF_8);
        ColumnEncryptionProperties secret =
                ColumnEncryptionProperties.builder("secret").withKey(key).build();
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(folder.resolve("a.parquet")))
                .withType(schema)
                .withEncryption(FileEncryptionProperties.builder(key)
                        .withPlaintextFooter()
                        .withEncryptedColumns(Map.of(secret.getPath(), secret))
                        .build())
                .build()) {
            writer.write(new SimpleGroup(schema).append("n", 1).append("secret", 2));
        }
        view("n int");

        assertScanned("select n from t", 1);
    }

    @Test
    void bytesComeThroughTheFileSystemThatTheOptionsName() {
        write("select id from range(10)");
        session()
                .read()
                .option("fs.own.impl", OwnStorage.class.getName())
                .option("fs.own.impl.disable.cache", true)
                .parquet("own://" + folder)
                .createOrReplaceTempView("t");

        assertScanned("select * from t", 0);
        assertSame("select id + 1, input_file_name() from t");
    }

    @Test
    void fieldIdsAndSubclassesOfTheFormatStayInSpark() {
        StructType byId = new StructType().add("n", "int", true, Metadata.fromJson("{\"parquet.field.id\": 1}"));
        session().read().schema(byId).parquet(folder.toString()).createOrReplaceTempView("t");
        run(() -> assertRefused("select * from t", "field id"), "spark.sql.parquet.fieldId.read.enabled", "true");

        session()
                .read()
                .format(OwnFormat.class.getName())
                .schema("n int")
                .load(folder.toString())
                .createOrReplaceTempView("t");
        assertRefused("select * from t", "OwnFormat");
    }

    /** A file of one row, with none of Spark's keys in its footer. */
    private Path writeWithoutSpark(String fields, UnaryOperator<Group> row) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        Path file = folder.resolve("other.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .build()) {
            writer.write(row.apply(new SimpleGroup(schema)));
        }
        return file;
    }
}
