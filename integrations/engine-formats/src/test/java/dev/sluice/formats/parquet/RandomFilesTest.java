package dev.sluice.formats.parquet;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.parquet.Sample.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.formats.Parquet;
import dev.sluice.type.RowType;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded files of many types and layouts, under random filters and random damage. */
class RandomFilesTest extends ParquetFixture {
    private static final String SCHEMA = """
            required int32 id; optional boolean flag; optional int32 tiny (INT_8); optional int32 unsigned (UINT_32);
            optional int64 price (DECIMAL(12,2)); optional fixed_len_byte_array(9) wide (DECIMAL(20,1)); optional float single;
            optional double twice; optional binary word (UTF8); optional int32 day (DATE); optional int32 time (TIME_MILLIS);
            optional int64 instant (TIMESTAMP_MICROS); repeated group many { optional binary name (UTF8); repeated int64 parts; }
            """;
    private static final int FLAT_COLUMNS = 12;
    private static final double[] SPECIAL = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY};

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aFilterFindsTheSameRowsAsItDoesAfterTheWholeFileIsRead(int seed) {
        Random random = new Random(seed);
        Table table = table(sample(seed, random, 300));
        List<List<Object>> all = rows(table);
        PlanBuilder unpruned = PlanBuilder.values(table.rowType(), all);
        int found = 0;
        for (int i = 0; i < 60; i++) {
            Expression first = filter(random, table.rowType(), all);
            Expression filter = i % 3 == 0 ? first.and(filter(random, table.rowType(), all)) : first;
            List<List<Object>> expected = rows(unpruned.filter(filter));
            assertThat(rows(table, filter)).as(filter.toString()).isEqualTo(expected);
            found += expected.size();
        }
        assertThat(found).isPositive();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void aDamagedFileGivesRowsOrACodedErrorThatNamesIt(int seed) throws IOException {
        Random random = new Random(seed);
        byte[] valid = sample(seed, random, 40).bytes();
        int cases = Integer.getInteger("sluice.mutations", 80);
        int refused = 0;
        for (int i = 0; i < cases; i++) {
            Path file = save(damage(random, valid));
            try {
                PlanBuilder scan = PlanBuilder.scan(Parquet.table(file));
                rows(
                        i % 2 == 0 && scan.outputType().contains("id")
                                ? scan.filter(col("id").gt(25))
                                : scan);
                rows(scan.aggregate(List.of(), count()));
            } catch (SluiceException e) {
                assertThat(e)
                        .as("case %d", i)
                        .hasMessageContaining(file.getFileName().toString());
                assertThat(e.code()).as("case %d: %s", i, e).isIn(MALFORMED_FILE, UNSUPPORTED_FILE);
                refused++;
            }
            Files.delete(file);
        }
        assertThat(refused).isStrictlyBetween(0, cases);
    }

    private static Sample sample(int seed, Random random, int groupRows) {
        // Pages end by size as well as by rows, and so at other rows in each column.
        Sample sample = Sample.of(SCHEMA)
                .pageRows(25)
                .writer(writer -> writer.withPageSize(100)
                        .withWriterVersion(seed % 2 == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                        .withDictionaryEncoding(seed % 4 < 2)
                        .withExtendedByteStreamSplitEncoding(seed == 6));
        switch (seed) {
            case 4 -> sample.compressed(CompressionCodec.SNAPPY, with(new SnappyCompressor()));
            case 5 -> sample.compressed(CompressionCodec.ZSTD, with(new ZstdCompressor()));
            case 6 -> sample.compressed(CompressionCodec.LZ4_RAW, with(new Lz4Compressor()));
            default -> {}
        }
        for (int group = 0; group < 2; group++) {
            sample.rows(IntStream.range(group * groupRows, (group + 1) * groupRows)
                    .mapToObj(id -> row(random, id))
                    .toList());
        }
        return sample;
    }

    private static UnaryOperator<byte[]> with(Compressor compressor) {
        return plain -> {
            byte[] room = new byte[compressor.maxCompressedLength(plain.length)];
            return Arrays.copyOf(room, compressor.compress(plain, 0, plain.length, room, 0, room.length));
        };
    }

    /** Values drift with the row, so that bounds are narrow, and nulls come in runs. */
    private static List<Object> row(Random random, int id) {
        int near = id / 8 - 30 + random.nextInt(4);
        double real = random.nextInt(60) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : near / 2.0;
        byte[] wide =
                ByteBuffer.allocate(9).put((byte) (near >> 8)).putLong(near).array();
        List<Object> many =
                Collections.nCopies(id % 3, list(id % 5 == 0 ? null : "n" + near, Collections.nCopies(id % 4, near)));
        List<Object> row = list(
                id,
                near > 0,
                near,
                near,
                near,
                wide,
                real,
                real,
                Character.toString(128 + near) + id % 2,
                near,
                near + 30,
                near,
                many);
        for (int column = 1; column < FLAT_COLUMNS; column++) {
            if ((id / 60 + column) % 5 == 0 || random.nextInt(80) == 0) {
                row.set(column, null);
            }
        }
        return row;
    }

    private static Expression filter(Random random, RowType type, List<List<Object>> rows) {
        int index = random.nextInt(FLAT_COLUMNS);
        Expression column = col(type.name(index));
        Supplier<Expression> value =
                () -> lit(rows.get(random.nextInt(rows.size())).get(index), type.type(index));
        return switch (random.nextInt(9)) {
            case 0 -> column.isNull();
            case 1 -> column.isNotNull();
            case 2 -> column.eq(value.get());
            case 3 -> column.lt(value.get());
            case 4 -> column.le(value.get());
            case 5 -> column.gt(value.get());
            case 6 -> column.ge(value.get());
            case 7 -> column.between(value.get(), value.get());
            default -> column.in(value.get(), value.get(), value.get());
        };
    }

    /** Changes, cuts or inserts bytes before the footer's length, which is tested on its own. */
    private static byte[] damage(Random random, byte[] valid) {
        int at = random.nextInt(valid.length - 16);
        byte[] damaged = valid.clone();
        switch (random.nextInt(8)) {
            case 0 ->
                damaged = SampleChunk.concat(
                        Arrays.copyOf(valid, at), Arrays.copyOfRange(valid, at + 1 + random.nextInt(8), valid.length));
            case 1 ->
                damaged = SampleChunk.concat(
                        Arrays.copyOf(valid, at + 1 + random.nextInt(8)), Arrays.copyOfRange(valid, at, valid.length));
            case 2 -> System.arraycopy(new byte[] {-2, -1, -1, -1, 7}, 0, damaged, at, 5);
            case 3, 4 -> damaged[at] = (byte) random.nextInt();
            default -> damaged[at] ^= (byte) (1 << random.nextInt(8));
        }
        return damaged;
    }
}
