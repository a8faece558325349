package dev.sluice.formats;

import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;
import static dev.sluice.formats.EveryType.TYPE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.sluice.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.ArrowFiles.Codec;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BadArrowFilesTest {
    private static final Engine ENGINE = Engine.builder().memoryLimit(16 << 20).build();
    private static final int MUTATIONS = Integer.getInteger("mutations", 300);
    private static final long[] TELLING_NUMBERS = {0, 1, -1, 1 << 20, 1 << 30, Integer.MAX_VALUE, Long.MAX_VALUE};

    @TempDir
    Path folder;

    @AfterAll
    static void nothingLeaks() {
        ENGINE.close();
    }

    @Test
    void otherFormatsAreRefusedByName() throws IOException {
        assertRefused("FEA1........FEA1".getBytes(US_ASCII), UNSUPPORTED_FILE, "Feather V1");
        assertRefused("region,qty\neast,7\n".getBytes(US_ASCII), MALFORMED_FILE, "not an Arrow IPC");
        assertRefused(new byte[0], MALFORMED_FILE, "not an Arrow IPC");
        assertRefused(schemaOfStructs(Endianness.Big, 1, 1), UNSUPPORTED_FILE, "big-endian");
    }

    @Test
    void aSchemaThatNestsOrBranchesWithoutEndIsRefused() throws IOException {
        assertRefused(schemaOfStructs(Endianness.Little, 20_000, 1), LIMIT_EXCEEDED, "100 deep");
        assertRefused(schemaOfStructs(Endianness.Little, 60, 2), LIMIT_EXCEEDED, "100000 fields");
    }

    @Test
    void aFileThatIsCutShortOrGoesOnAfterItsEndIsRefused() {
        byte[] file = zeros(ArrowFiles.fileFormat());
        byte[] stream = zeros(ArrowFiles.streamFormat());

        assertRefused(Arrays.copyOf(file, file.length - 1), MALFORMED_FILE, "cut short");
        assertRefused(Arrays.copyOf(stream, stream.length - 100), MALFORMED_FILE, "cut short");
        assertRefused(Arrays.copyOf(stream, stream.length + 100), MALFORMED_FILE, "comes before the end");
    }

    @Test
    void aCountOrLengthThatTheBytesCannotHoldIsRefusedAndNotAllocated() {
        assertRefused(replace(zeros(ArrowFiles.streamFormat()), 1234, 1 << 30), MALFORMED_FILE, "cannot hold");
        for (Codec codec : List.of(Codec.LZ4, Codec.ZSTD)) {
            byte[] stream = zeros(ArrowFiles.streamFormat(codec));
            assertRefused(replace(stream, 8 * 1234, 1 << 30), MALFORMED_FILE, "claims to hold");
            assertRefused(replace(stream, 8 * 1234, 8 * 1235), MALFORMED_FILE, "does not hold");
        }
    }

    @Test
    void aMutatedFileGivesRowsOrACodedError() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (Codec codec : Codec.values()) {
            files.add(EveryType.write(ENGINE, ArrowFiles.fileFormat(codec), TYPE, EveryType.rows(TYPE, 30), 1));
            files.add(EveryType.write(ENGINE, ArrowFiles.streamFormat(codec), TYPE, EveryType.rows(TYPE, 30), 1));
        }
        assertMutantsAreHarmless(files);
    }

    /** They have the encodings that nothing here writes. */
    @Test
    void aMutatedGoldFileGivesRowsOrACodedError() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (Path file : OutsideData.files("arrow-testing", ".stream")) {
            if (file.toString().matches(".*(dictionary|view|nested|run_end|null|map|decimal32).*")) {
                files.add(Files.readAllBytes(file));
            }
        }
        assertMutantsAreHarmless(files);
    }

    private void assertMutantsAreHarmless(List<byte[]> files) throws IOException {
        Random random = new Random(7);
        int refused = 0;
        for (int round = 0; round < MUTATIONS; round++) {
            try {
                readAll(mutate(files.get(round % files.size()), random));
            } catch (SluiceException e) {
                assertThat(e.code())
                        .as("round %d: %s", round, e)
                        .isIn(MALFORMED_FILE, UNSUPPORTED_FILE, UNSUPPORTED_TYPE, LIMIT_EXCEEDED, MEMORY_LIMIT);
                refused++;
            }
        }
        assertThat(refused).isBetween(MUTATIONS / 4, MUTATIONS - 1);
    }

    private static byte[] mutate(byte[] valid, Random random) {
        byte[] bytes = valid.clone();
        int at = random.nextInt(random.nextBoolean() ? bytes.length - 8 : Math.min(bytes.length - 8, 2000));
        long number = TELLING_NUMBERS[random.nextInt(TELLING_NUMBERS.length)];
        switch (random.nextInt(10)) {
            case 0 -> bytes = Arrays.copyOf(bytes, at);
            case 1 -> {
                bytes = Arrays.copyOf(bytes, bytes.length + 8);
                System.arraycopy(valid, at, bytes, at + 8, valid.length - at);
            }
            case 2, 3 -> ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).putLong(at & -8, number);
            case 4, 5 -> ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).putInt(at & -4, (int) number);
            case 6, 7 -> bytes[at] = (byte) random.nextInt(28);
            default -> bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(8));
        }
        return bytes;
    }

    private static byte[] zeros(OutputFormat format) {
        return EveryType.write(ENGINE, format, RowType.of("n", Type.BIGINT), Collections.nCopies(1234, List.of(0L)), 1);
    }

    private static byte[] replace(byte[] valid, long number, long replacement) {
        ByteBuffer bytes = ByteBuffer.wrap(valid.clone()).order(LITTLE_ENDIAN);
        for (int at = 0; at < valid.length; at += Long.BYTES) {
            if (bytes.getLong(at) == number) {
                bytes.putLong(at, replacement);
            }
        }
        return bytes.array();
    }

    /** A stream whose structs each have the same child {@code width} times, which the flatbuffer holds once. */
    private static byte[] schemaOfStructs(short endianness, int depth, int width) throws IOException {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int struct = ArrowType.Struct.INSTANCE.getType(builder);
        int fields = Field.createChildrenVector(builder, new int[0]);
        for (int level = 0; level < depth; level++) {
            int[] children = new int[width];
            Arrays.fill(
                    children,
                    Field.createField(builder, 0, true, org.apache.arrow.flatbuf.Type.Struct_, struct, 0, fields, 0));
            fields = Field.createChildrenVector(builder, children);
        }
        int schema = Schema.createSchema(builder, endianness, fields, 0, 0);
        ByteBuffer message =
                MessageSerializer.serializeMessage(builder, MessageHeader.Schema, schema, 0, IpcOption.DEFAULT);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        MessageSerializer.writeMessageBuffer(new WriteChannel(Channels.newChannel(out)), message.remaining(), message);
        return out.toByteArray();
    }

    private void assertRefused(byte[] bytes, ErrorCode code, String words) {
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> readAll(bytes))
                .withMessageContainingAll(code.name(), words, "bad.arrow");
    }

    /** Exporting a batch follows its offsets and indices. */
    private void readAll(byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("bad.arrow"), bytes);
        try (Task task = ENGINE.newTask(scan(ArrowFiles.table(file)).build())) {
            task.forEach(batch -> batch.toArrow().close());
        }
    }
}
