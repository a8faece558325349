package dev.sluice.internal.spill;

import static dev.sluice.error.ErrorCode.SPILL_DAMAGED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.ConstantVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.HeapVectors;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.testing.Sample;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BlockFormatTest extends SpillFixture {
    private static final RowType NESTED = RowType.of(
            "s", Type.VARCHAR,
            "l", Type.list(Type.struct(RowType.of("n", Type.INTEGER, "t", Type.VARCHAR))),
            "d", Type.DOUBLE);

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void everyEncodingComesBackFlatWithTheSameValues(Sample sample) {
        FlatVector flat = keep(Vectors.of(pool, sample.type(), sample.values()));
        int[] codes = new Random(1).ints(9000, 0, flat.size()).toArray();
        Vector dictionary = keep(HeapVectors.dictionary(pool, flat, codes, null, codes.length));
        List<Vector> vectors = List.of(
                flat,
                dictionary,
                keep(Vectors.flatten(pool, dictionary)),
                keep(Vectors.of(pool, sample.type(), sample.values().subList(0, 1))),
                keep(Vectors.of(pool, sample.type(), List.of())),
                keep(new ConstantVector(flat.retain(), 70)),
                keep(Vectors.constant(pool, sample.type(), null, 70)),
                keep(block(flat).select(codes, 100)).column(0),
                keep(block(flat).select(codes, 0)).column(0),
                keep(block(dictionary).slice(3, 50)).column(0));
        BlockFile file = newFile(newSpace(), RowType.of("c", sample.type()));

        vectors.forEach(vector -> file.append(block(vector), pool));

        for (int i = vectors.size() - 1; i >= 0; i--) {
            Vector restored = keep(file.read(i, pool)).column(0);
            assertThat(restored).isInstanceOf(FlatVector.class);
            assertThat(values(restored)).as("vector %d", i).isEqualTo(values(vectors.get(i)));
        }
    }

    @Test
    void aBlockWithoutColumnsKeepsItsRowCount() {
        BlockFile file = newFile(newSpace(), RowType.EMPTY);

        file.append(new Block(RowType.EMPTY, new Vector[0], 1_000_000), pool);

        assertThat(keep(file.read(0, pool)).rowCount()).isEqualTo(1_000_000);
    }

    @Test
    void narrowValuesStayNarrow() {
        Vector narrow = keep(FixedVector.ofLongs(pool, Type.decimal(38, 1), 2, new long[] {-15, 300}, null, 2));

        for (Block block : List.of(block(narrow), keep(block(narrow).select(new int[] {0, 1}, 2)))) {
            FixedVector restored =
                    (FixedVector) keep(written(block).read(0, pool)).column(0);

            assertThat(restored.width()).isEqualTo(2);
            assertThat(values(restored)).containsExactly(new BigDecimal("-1.5"), new BigDecimal("30.0"));
        }
    }

    @Test
    void onlyTheValuesThatRowsUseAreWritten() {
        List<String> entries = IntStream.range(0, 10_000).mapToObj(i -> "e" + i).toList();
        FlatVector all = keep(Vectors.of(pool, Type.VARCHAR, entries));
        Type list = Type.list(Type.VARCHAR);

        assertSmall(HeapVectors.dictionary(pool, all, new int[] {9999, 7}, null, 2), "e9999", "e7");
        assertSmall(
                new BytesVector(
                        Type.VARCHAR,
                        2,
                        null,
                        offsets(4, 6, 10),
                        ((BytesVector) all).buffer().retain()),
                "e2",
                "e3e4");
        assertSmall(new ArrayVector(list, 1, null, offsets(0, 2), all.retain()), List.of("e0", "e1"));
        assertSmall(new ArrayVector(list, 1, null, offsets(9998, 10_000), all.retain()), List.of("e9998", "e9999"));
    }

    @Test
    void aValueMayBeLongerThanManyPages() {
        String text = "0123456789".repeat(50_000);

        BlockFile file = written(block(keep(Vectors.of(pool, Type.VARCHAR, List.of("a", text, "z")))));

        assertThat(read(file, 0)).containsExactly("a", text, "z");
    }

    @Test
    void rowsOfOtherTypesAreRefused() {
        BlockFile file = newFile(newSpace(), NUMBERS);

        assertFails(() -> file.append(nested(), pool), TYPE_MISMATCH);
        assertFails(() -> file.append(block(keep(Vectors.of(pool, Type.VARCHAR, List.of("a")))), pool), TYPE_MISMATCH);
    }

    @Test
    void everyFlippedBitIsNoticedWithoutALargeAllocation() throws IOException {
        BlockFile file = written(nested());

        try (RandomAccessFile real = new RandomAccessFile(realFiles().get(0).toFile(), "rw")) {
            for (int bit = 0; bit < Byte.SIZE * file.bytes(); bit++) {
                flip(real, bit);
                assertFails(() -> file.read(0, pool), SPILL_DAMAGED, folder.toString());
                flip(real, bit);
            }
        }

        assertThat(pool.peakBytes()).isLessThan(16 << 10);
        assertThat(read(file, 0)).containsExactly("one", null, "three");
    }

    @Test
    void everyTruncationIsNoticed() throws IOException {
        BlockFile file = written(nested());

        try (RandomAccessFile real = new RandomAccessFile(realFiles().get(0).toFile(), "rw")) {
            for (long length = file.bytes() - 1; length >= 0; length--) {
                real.setLength(length);
                assertFails(() -> file.read(0, pool), SPILL_DAMAGED);
            }
        }
    }

    @Test
    void anIntactBlockInAnothersPlaceIsNoticed() throws IOException {
        BlockFile file = fileOfNumbers(newSpace(), 0, 10);
        append(file, 10, 10);

        try (RandomAccessFile real = new RandomAccessFile(realFiles().get(0).toFile(), "rw")) {
            byte[] first = new byte[(int) file.largestBlockBytes()];
            real.readFully(first);
            real.write(first);
        }

        assertThat(read(file, 0)).isEqualTo(range(0, 10));
        assertFails(() -> file.read(1, pool), SPILL_DAMAGED);
    }

    @Test
    void aFailedAllocationLeaksNothingAndLeavesTheFileAsItWas() throws Exception {
        Block selected = keep(nested().select(new int[] {2, 1}, 2));
        BlockFile file = newFile(newSpace(), NESTED);

        failEachAllocation(failing -> {
            file.append(selected, failing);
            return () -> {};
        });
        failEachAllocation(failing -> file.read(0, failing));

        assertThat(file.blockCount()).isOne();
        assertThat(read(file, 0)).containsExactly("three", null);
    }

    private void assertSmall(Vector vector, Object... expected) {
        BlockFile file = written(block(keep(vector)));
        assertThat(file.bytes()).isLessThan(64);
        assertThat(read(file, 0)).containsExactly(expected);
    }

    private Block nested() {
        return keep(Block.ofRows(
                pool,
                NESTED,
                List.of(
                        asList("one", asList(Map.of("n", 1, "t", "x"), null), 1.0),
                        asList(null, null, null),
                        asList("three", List.of(Map.of("n", 3, "t", "z")), 3.0))));
    }

    private Block block(Vector vector) {
        return keep(new Block(RowType.of("c", vector.type()), new Vector[] {vector.retain()}, vector.size()));
    }

    private BlockFile written(Block block) {
        BlockFile file = newFile(newSpace(), block.type());
        file.append(block, pool);
        return file;
    }

    private Buffer offsets(int... values) {
        Buffer buffer = pool.allocate((long) Integer.BYTES * values.length);
        for (int i = 0; i < values.length; i++) {
            Memory.setIntAt(buffer.address(), i, values[i]);
        }
        return buffer;
    }

    private static void flip(RandomAccessFile file, int bit) throws IOException {
        file.seek(bit / Byte.SIZE);
        int value = file.read();
        file.seek(bit / Byte.SIZE);
        file.write(value ^ (1 << (bit % Byte.SIZE)));
    }
}
