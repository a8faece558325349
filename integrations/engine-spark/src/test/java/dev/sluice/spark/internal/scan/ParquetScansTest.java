package dev.sluice.spark.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.spark.internal.expression.Unsupported;
import org.junit.jupiter.api.Test;

class ParquetScansTest extends ScanFixture {
    static final String EVERY_TYPE = """
            select id, id % 2 = 0 b, cast(id % 100 as byte) i8, cast(id as short) i16, cast(nullif(id, 7) as int) i32,
                   cast(id / 3 as float) f, id / 7 d, cast(id / 8 as decimal(9, 2)) d9, cast(-id as decimal(18, 4)) d18,
                   cast(id * 1e20 as decimal(38, 3)) d38, 'é' || nullif(id % 9, 0) s, cast('x' || id as binary) bytes,
                   date_add(date '1500-01-01', cast(id * 90 as int)) day, timestamp_micros(id * 7654321987654 - 2e16bd::long) ts,
                   timestamp_ntz '2024-02-29 01:02:03.456789' + make_dt_interval(cast(id as int)) local
            from range(3000)
            """;

    @Test
    void rangesOfAFileGiveEachRowOnceAndInOrder() {
        writer(EVERY_TYPE).option("parquet.block.row.count.limit", 200).parquet(folder.toString());
        view();

        run(
                () -> {
                    assertThat(scanOf("select * from t").inputRDD().getNumPartitions())
                            .isGreaterThan(3);
                    Counts counts = assertScanned("select *, spark_partition_id() from t", 0);
                    assertThat(counts.records()).isEqualTo(3000);
                    assertThat(counts.bytes()).isGreaterThan(100_000);
                },
                "spark.sql.files.maxPartitionBytes",
                "50000");
    }

    @Test
    void eachFileIsReadByWhicheverReaderGivesSparksAnswer() {
        write("select 1 ID, 0.1f x, 1.5bd n, cast('a' as binary) s, date '1000-01-01' day");
        write("select 2L id");
        write("select 3L id, 7 x");
        write("select 4L id, date '1000-01-01' day", "spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
        view("id long, x double, n decimal(20, 1), s string, day date");

        assertScanned("select * from t", 2);
    }

    @Test
    void whatThePlanShowsKeepsAScanInSpark() {
        write("select 1 id, array(1) parts");
        view();
        String files = "parquet.`" + folder + "`";

        assertRefused("select parts from t", "ARRAY<INT>");
        assertRefused("select id, _metadata.file_name from " + files, "metadata columns");
        assertRefused("select id, _metadata.row_index from " + files, "metadata columns");
        run(() -> assertRefused("select id from t", "corrupt"), "spark.sql.files.ignoreCorruptFiles", "true");
        run(() -> assertRefused("select id from t", "missing"), "spark.sql.files.ignoreMissingFiles", "true");
    }

    static void assertRefused(String query, String reason) {
        assertThatThrownBy(() -> ParquetScans.check(scanOf(query)))
                .isInstanceOf(Unsupported.class)
                .hasMessageContaining(reason);
    }
}
