package dev.sluice.formats.parquet;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.internal.storage.CodedErrors.assertFails;
import static dev.sluice.formats.parquet.Sample.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.FileSet;
import dev.sluice.formats.ParquetFooter;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;

class RangesTest extends ParquetFixture {
    private static final RowType ID = RowType.of("id", Type.BIGINT);
    private static final Map<String, String> X_AS_ID = Map.of("id", "x");

    private final List<Long> requests = new ArrayList<>();

    private record Part(
            ParquetFooter footer,
            long offset,
            long length,
            RowType rowType,
            Map<String, String> stored,
            Map<String, Object> constants)
            implements Table {
        @Override
        public TableSnapshot snapshot() {
            return (split, scan) -> footer.open(offset, length, scan, stored, constants);
        }
    }

    @Test
    void aRowGroupBelongsToTheRangeThatHoldsItsMidpoint() {
        List<Long> midpoints = new ArrayList<>();
        ParquetFooter footer = footer(threeGroups()
                .metadata(chunk -> midpoints.add(chunk.data_page_offset + chunk.total_compressed_size / 2)));
        long second = midpoints.get(1);

        assertThat(ids(footer, 0, second)).containsExactly(1L, 2L);
        assertThat(ids(footer, second, 1)).containsExactly(3L, 4L);
        assertThat(ids(footer, second, 0)).isEmpty();
        assertThat(ids(footer, second + 1, Long.MAX_VALUE)).containsExactly(5L, 6L);
    }

    @Test
    void noGroupIsLostThoughItsSizeIsWrong() {
        Sample sample = threeGroups().footer(footer -> footer.row_groups.get(2).setTotal_compressed_size(1 << 30));

        assertThat(ids(footer(sample), 0, sample.bytes().length)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void aFilterOnARenamedAndWidenedColumnSkipsRowGroups() {
        ParquetFooter footer = footer(threeGroups().withoutPageIndex());
        requests.clear();

        assertThat(firstColumn(rows(whole(footer, ID, X_AS_ID), col("id").gt(5L))))
                .containsExactly(6L);
        assertThat(requests).hasSize(1);
    }

    @Test
    void otherColumnsAreConstantsOrNull() {
        RowType type = RowType.of(List.of("city", "id", "x"), List.of(Type.VARCHAR, Type.BIGINT, Type.DATE));
        Table table = new Part(footer(threeGroups()), 0, Long.MAX_VALUE, type, X_AS_ID, Map.of("city", "Oslo"));

        assertThat(rows(table, col("id").eq(3L))).containsExactly(list("Oslo", 3L, null));
        assertThat(rows(table, col("city").eq("Rome"))).isEmpty();
    }

    @Test
    void columnsAreReadAsWiderTypes() {
        ParquetFooter footer = footer(Sample.of("""
                        required float f; required int32 d (DECIMAL(4,2)); required int64 t (TIMESTAMP_MILLIS);
                        required binary b; required binary s (UTF8);
                        """).rows(List.of(list(0.1f, 1234, 1500, "ab", "c"))));
        RowType type = RowType.of(
                List.of("f", "d", "t", "b", "s"),
                List.of(Type.DOUBLE, Type.decimal(30, 2), Type.TIMESTAMP_TZ, Type.VARCHAR, Type.BINARY));

        List<List<Object>> rows = rows(
                whole(footer, type, Map.of("f", "f", "d", "d", "t", "t", "b", "b", "s", "s")),
                col("b").eq("ab").and(col("f").gt(0.1)));

        assertThat(rows).hasSize(1);
        assertThat(rows.get(0))
                .containsExactly(
                        (double) 0.1f, new BigDecimal("12.34"), Instant.ofEpochMilli(1500), "ab", new byte[] {'c'});
    }

    @Test
    void theFooterTellsHowTheFileWasWritten() {
        ParquetFooter footer = footer(Sample.of("""
                        optional int96 old; optional int64 t (TIMESTAMP_MILLIS); optional int32 u (UINT_32);
                        repeated int32 many;
                        """)
                .footer(stored -> stored.setKey_value_metadata(
                        List.of(new KeyValue("writer").setValue("7"), new KeyValue("bare")))));

        assertThat(footer.metadata()).isEqualTo(Map.of("writer", "7"));
        assertThat(footer.rowType().names().stream().map(footer::storedType))
                .containsExactly("INT96", "INT64 MILLIS", "INT32 UNSIGNED", "GROUP");
        assertThat(footer(threeGroups()).metadata()).isEmpty();
    }

    @Test
    void whatCannotBeReadIsRefusedBeforeAnyPageIsFetched() {
        ParquetFooter footer = footer(threeGroups());
        ParquetFooter brotli = footer(threeGroups().compressed(CompressionCodec.BROTLI, UnaryOperator.identity()));
        requests.clear();

        assertFails(
                () -> rows(whole(footer, RowType.of("id", Type.SMALLINT), X_AS_ID)),
                TYPE_MISMATCH,
                "sample",
                "\"x\" is INTEGER, and cannot be read as SMALLINT");
        assertFails(() -> rows(whole(footer, ID, Map.of("id", "x", "again", "x"))), INVALID_ARGUMENT, "named twice");
        assertFails(() -> ids(footer, -1, 5), INVALID_ARGUMENT, "no range");
        assertFails(() -> rows(whole(brotli, ID, X_AS_ID), col("id").gt(9L)), UNSUPPORTED_FILE, "BROTLI");
        assertThat(requests).isEmpty();
    }

    @Test
    void aFileOfAnotherFormatFailsTheFuture() {
        assertThatThrownBy(read(new byte[100])::join)
                .cause()
                .isInstanceOfSatisfying(
                        SluiceException.class, error -> assertThat(error.code()).isEqualTo(MALFORMED_FILE));
    }

    private static Sample threeGroups() {
        return Sample.of("required int32 x;")
                .writer(writer -> writer.withDictionaryEncoding(false))
                .values(1, 2)
                .values(3, 4)
                .values(5, 6);
    }

    private static Table whole(ParquetFooter footer, RowType type, Map<String, String> stored) {
        return new Part(footer, 0, Long.MAX_VALUE, type, stored, Map.of());
    }

    private static List<Object> ids(ParquetFooter footer, long offset, long length) {
        return firstColumn(rows(new Part(footer, offset, length, ID, X_AS_ID, Map.of())));
    }

    private ParquetFooter footer(Sample sample) {
        return read(sample.bytes()).join();
    }

    /** The reader answers in one buffer throughout, as one that is done when it returns may. */
    private CompletableFuture<ParquetFooter> read(byte[] file) {
        ByteBuffer buffer = ByteBuffer.allocate(file.length);
        return ParquetFooter.read(new FileSet.Entry("sample", file.length), (name, offset, length) -> {
            requests.add(offset);
            return CompletableFuture.completedFuture(
                    buffer.clear().put(file, (int) offset, length).flip());
        });
    }
}
