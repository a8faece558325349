package dev.sluice.formats.internal.parquet.read;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SnappyTest {
    @Test
    void blocksOfEveryTextureDecodeToWhatWasCompressed() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            byte[] plain = sample(random, random.nextInt(round % 10 == 0 ? 100_000 : 1000));

            assertThat(decode(compress(plain), plain.length)).isEqualTo(plain);
        }
    }

    @Test
    void aDamagedBlockIsRefusedOrDecodesAsAircompressorDecodesIt() {
        Random random = new Random(2);
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            byte[] plain = sample(random, 1000);
            byte[] block = compress(plain);
            block[2 + random.nextInt(block.length - 2)] = (byte) random.nextInt();
            byte[] decoded;
            try {
                decoded = decode(block, plain.length);
            } catch (BadPageException e) {
                refused++;
                continue;
            }
            if (decoded.length == plain.length) {
                new SnappyDecompressor().decompress(block, 0, block.length, plain, 0, plain.length);
                assertThat(decoded).isEqualTo(plain);
            }
        }
        assertThat(refused).isBetween(100, 2900);
    }

    @Test
    void aCopyMayHaveAFourByteDistanceButNotOneOfZero() {
        assertThat(decode(new byte[] {7, 4, 'a', 'b', 19, 2, 0, 0, 0}, 7))
                .asString(US_ASCII)
                .isEqualTo("abababa");
        assertThatThrownBy(() -> decode(new byte[] {7, 4, 'a', 'b', 19, 0, 0, 0, 0}, 7))
                .isInstanceOf(BadPageException.class);
    }

    /** Stretches of noise, of small numbers in eight bytes, and of repeats from near and far. */
    private static byte[] sample(Random random, int length) {
        byte[] bytes = new byte[length];
        for (int at = 0; at < length; ) {
            int texture = random.nextInt(3);
            int distance = 1 + random.nextInt(random.nextBoolean() ? 12 : 5000);
            for (int end = Math.min(length, at + random.nextInt(random.nextBoolean() ? 20 : 400)); at < end; at++) {
                boolean noise = texture == 0 || (texture == 1 ? at % 8 < 2 : at < distance);
                bytes[at] = noise ? (byte) random.nextInt() : texture == 1 ? 0 : bytes[at - distance];
            }
        }
        return bytes;
    }

    private static byte[] compress(byte[] plain) {
        SnappyCompressor compressor = new SnappyCompressor();
        byte[] block = new byte[compressor.maxCompressedLength(plain.length)];
        return Arrays.copyOf(block, compressor.compress(plain, 0, plain.length, block, 0, block.length));
    }

    /** The output starts dirty, as a recycled buffer does. */
    private static byte[] decode(byte[] block, int length) {
        byte[] out = new byte[length];
        Arrays.fill(out, (byte) 0x55);
        return Arrays.copyOf(out, Snappy.decompress(block, 0, block.length, out, length));
    }
}
