package dev.sluice.formats.internal.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HybridTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 7, 8, 9, 13, 14, 15, 16, 17, 27, 28, 29, 31, 32})
    void anyMixOfReadingPickingAndSkippingGivesWhatParquetsEncoderWrote(int width) throws IOException {
        Random random = new Random(width);
        int[] values = runs(random, width);
        Hybrid decoder = new Hybrid(encode(values, width), width);

        for (int at = 0, count; at < values.length; at += count) {
            count = Math.min(1 + random.nextInt(300), values.length - at);
            int[] expected = Arrays.copyOfRange(values, at, at + count);
            int[] read = new int[count];
            switch (random.nextInt(4)) {
                case 0 -> decoder.skip(count);
                case 1 ->
                    assertThat(decoder.skipCounting(count, expected[0]))
                            .isEqualTo(Arrays.stream(expected)
                                    .filter(value -> value == expected[0])
                                    .count());
                case 2 -> {
                    decoder.read(read, 0, count);
                    assertThat(read).isEqualTo(expected);
                }
                default -> {
                    int[] rows = IntStream.range(0, count)
                            .filter(row -> row == expected.length - 1 || random.nextInt(5) == 0)
                            .map(row -> row + 100)
                            .toArray();
                    decoder.read(read, 0, new Picks(rows, 0, rows.length, 100));
                    assertThat(Arrays.copyOf(read, rows.length))
                            .isEqualTo(Arrays.stream(rows)
                                    .map(row -> expected[row - 100])
                                    .toArray());
                }
            }
        }
    }

    @Test
    void bytesBeyondThePageAreNeverValues() {
        byte[] twoGroupsClaimed = {5, 1, 2, 3, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9};
        Hybrid decoder = new Hybrid(ByteBuffer.wrap(twoGroupsClaimed, 0, 4), 8);
        int[] read = new int[3];

        decoder.read(read, 0, 3);

        assertThat(read).containsExactly(1, 2, 3);
        assertThatThrownBy(() -> decoder.skip(1)).isInstanceOf(BadPageException.class);
    }

    private static int[] runs(Random random, int width) {
        int[] values = new int[5000];
        for (int at = 0, length; at < values.length; at += length) {
            length = Math.min(random.nextInt(20) == 0 ? 1 + random.nextInt(60) : 1, values.length - at);
            Arrays.fill(values, at, at + length, (int) (random.nextLong() & ((1L << width) - 1)));
        }
        return values;
    }

    private static ByteBuffer encode(int[] values, int width) throws IOException {
        try (RunLengthBitPackingHybridEncoder encoder =
                new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, new HeapByteBufferAllocator())) {
            for (int value : values) {
                encoder.writeInt(value);
            }
            return ByteBuffer.wrap(encoder.toBytes().toInputStream().readAllBytes());
        }
    }
}
