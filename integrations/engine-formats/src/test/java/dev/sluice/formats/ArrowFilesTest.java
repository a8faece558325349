package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.formats.EveryType.TYPE;
import static dev.sluice.formats.GoldJson.comparable;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.formats.ArrowFiles.Codec;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.MetadataVersion;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrowFilesTest {
    private static final Engine ENGINE = Engine.create();
    private static final List<List<@Nullable Object>> ROWS = EveryType.rows(TYPE, 200);
    private static final RowType NUMBERS = RowType.of("a", Type.BIGINT, "b", Type.BIGINT);

    @TempDir
    Path folder;

    @AfterAll
    static void nothingLeaks() {
        ENGINE.close();
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeIsReadBackFromBothFormats(Codec codec) throws IOException {
        for (OutputFormat format : List.of(ArrowFiles.fileFormat(codec), ArrowFiles.streamFormat(codec))) {
            Path file = save(EveryType.write(ENGINE, format, TYPE, ROWS, 2));

            assertThat(ArrowFiles.table(file).rowType()).isEqualTo(TYPE);
            assertThat(comparable(read(file))).isEqualTo(comparable(twice(ROWS)));
            assertThat(read(save(EveryType.write(ENGINE, format, TYPE, ROWS, 0))))
                    .isEmpty();
        }
    }

    @Test
    void arrowsOwnReadersReadWhatIsWritten() throws IOException {
        byte[] file = EveryType.write(ENGINE, ArrowFiles.fileFormat(), TYPE, ROWS, 2);
        byte[] stream = EveryType.write(ENGINE, ArrowFiles.streamFormat(), TYPE, ROWS, 2);
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader ofFile = new ArrowFileReader(new ByteArrayReadableSeekableByteChannel(file), allocator);
                ArrowReader ofStream = new ArrowStreamReader(new ByteArrayInputStream(stream), allocator)) {
            for (ArrowReader reader : List.of(ofFile, ofStream)) {
                List<Object> rows = new ArrayList<>();
                while (reader.loadNextBatch()) {
                    try (Batch batch = Batch.fromArrow(ENGINE.memory(), reader.getVectorSchemaRoot())) {
                        rows.addAll(batch.toRows());
                    }
                }
                assertThat(comparable(rows)).isEqualTo(comparable(twice(ROWS)));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void aLongBufferShrinksThoughPartOfItIsNoise(Codec codec) throws IOException {
        Random random = new Random(1);
        List<List<Long>> rows = LongStream.range(0, 30_000)
                .mapToObj(row -> List.of(row < 10_000 ? random.nextLong() : 7, random.nextLong()))
                .toList();
        byte[] bytes = EveryType.write(ENGINE, ArrowFiles.fileFormat(codec), NUMBERS, rows, 1);

        assertThat(bytes.length).isLessThan(330_000);
        assertThat(read(save(bytes))).isEqualTo(rows);
    }

    @Test
    void aFileIsReadInParallelUnderALimitBelowItsSize() throws IOException {
        List<List<Long>> rows =
                LongStream.range(0, 10_000).mapToObj(row -> List.of(1L, row)).toList();
        for (OutputFormat format : List.of(ArrowFiles.fileFormat(), ArrowFiles.streamFormat())) {
            Path file = save(EveryType.write(ENGINE, format, NUMBERS, rows, 120));
            try (Engine small = Engine.builder().memoryLimit(8 << 20).build();
                    Task task = small.newTask(scan(ArrowFiles.table(file))
                            .aggregate(List.of(), sum(col("b")))
                            .build())) {
                assertThat(task.start(2).toRows()).containsExactly(List.of(BigDecimal.valueOf(120 * 49_995_000L)));
            }
        }
    }

    @Test
    void aBatchOutlivesItsTask() throws IOException {
        Path file = save(EveryType.write(ENGINE, ArrowFiles.fileFormat(), TYPE, ROWS, 2));
        Task task = ENGINE.newTask(scan(ArrowFiles.table(file)).build());
        try (Batch batch = task.next()) {
            task.close();

            assertThat(comparable(batch.toRows())).isEqualTo(comparable(ROWS));
        }
    }

    @Test
    void aDictionaryOfAnyTypeGrowsByDeltasAndIsReplaced() throws IOException {
        for (String name : TYPE.names()) {
            RowType type = TYPE.select(List.of(name));
            List<List<@Nullable Object>> entries = EveryType.rows(type, 23);
            Field plain = ArrowSchemas.schema(type).getFields().get(0);
            FieldType encoded = new FieldType(true, plain.getType(), new DictionaryEncoding(5, false, null));
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            WriteChannel channel = new WriteChannel(Channels.newChannel(out));
            MessageSerializer.serialize(channel, new Schema(List.of(new Field(name, encoded, plain.getChildren()))));
            writeIndices(channel, (Integer) null);
            writeDictionary(channel, type, entries.subList(0, 3), false);
            writeIndices(channel, 2, 0);
            writeDictionary(channel, type, List.of(), true);
            writeDictionary(channel, type, entries.subList(3, 23), true);
            writeIndices(channel, 22, null, 1, 3, 4);
            writeDictionary(channel, type, entries.subList(5, 7), false);
            writeIndices(channel, 0, 1);

            assertThat(comparable(read(save(out.toByteArray()))))
                    .as(name)
                    .isEqualTo(comparable(Stream.of(null, 2, 0, 22, null, 1, 3, 4, 5, 6)
                            .map(index -> index == null ? Collections.singletonList(null) : entries.get(index))
                            .toList()));
        }
    }

    @Test
    void aStreamInTheFramingAndVersionOfOldIsRead() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        IpcOption old = new IpcOption(/* write_legacy_ipc_format= */ true, MetadataVersion.V4);
        try (VectorSchemaRoot root = root(TYPE, ROWS);
                ArrowStreamWriter writer = new ArrowStreamWriter(root, null, Channels.newChannel(out), old)) {
            writer.writeBatch();
        }

        assertThat(comparable(read(save(out.toByteArray())))).isEqualTo(comparable(ROWS));
    }

    private static void writeDictionary(
            WriteChannel channel, RowType type, List<List<@Nullable Object>> entries, boolean isDelta)
            throws IOException {
        try (VectorSchemaRoot root = root(type, entries);
                ArrowDictionaryBatch batch =
                        new ArrowDictionaryBatch(5, new VectorUnloader(root).getRecordBatch(), isDelta)) {
            MessageSerializer.serialize(channel, batch);
        }
    }

    private static void writeIndices(WriteChannel channel, @Nullable Integer... indices) throws IOException {
        List<List<@Nullable Integer>> rows =
                asList(indices).stream().map(Collections::singletonList).toList();
        try (VectorSchemaRoot root = root(RowType.of("index", Type.INTEGER), rows);
                ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
            MessageSerializer.serialize(channel, batch);
        }
    }

    private static VectorSchemaRoot root(RowType type, List<? extends List<? extends @Nullable Object>> rows) {
        try (Batch batch = Batch.ofRows(ENGINE.memory(), type, rows)) {
            return batch.toArrow();
        }
    }

    private static List<?> twice(List<?> rows) {
        return Stream.concat(rows.stream(), rows.stream()).toList();
    }

    private static List<List<@Nullable Object>> read(Path file) {
        return EveryType.read(ENGINE, scan(ArrowFiles.table(file)));
    }

    private Path save(byte[] bytes) throws IOException {
        return Files.write(Files.createTempFile(folder, "table", ""), bytes);
    }
}
