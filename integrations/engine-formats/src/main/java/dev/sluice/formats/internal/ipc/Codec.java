package dev.sluice.formats.internal.ipc;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.error.SluiceException;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** A way to compress each buffer of a record batch. */
public enum Codec {
    LZ4(CompressionType.LZ4_FRAME, 255) {
        private static final int BLOCK_BYTES = 1 << 16;

        /** The magic number, "independent blocks of up to 64 KiB, with no checksums", and the checksum of that. */
        private static final String FRAME_HEADER = "04224d18604082";

        /** Arrow's C++ library links its blocks, which aircompressor cannot follow. */
        @Override
        int decompress(byte[] input, int offset, int length, byte[] output) {
            try (InputStream frame =
                    new FramedLZ4CompressorInputStream(new ByteArrayInputStream(input, offset, length))) {
                return frame.readNBytes(output, 0, output.length) + (frame.read() < 0 ? 0 : 1);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Frames aircompressor's blocks, since the encoder of Commons Compress is far slower. */
        @Override
        int compress(byte[] input, byte[] output) {
            Compressor blocks = new Lz4Compressor();
            ByteBuffer frame = ByteBuffer.wrap(output).order(ByteOrder.LITTLE_ENDIAN);
            frame.put(HexFormat.of().parseHex(FRAME_HEADER));
            for (int from = 0; from < input.length; from += BLOCK_BYTES) {
                int length = Math.min(BLOCK_BYTES, input.length - from);
                int at = frame.position() + Integer.BYTES;
                int packed = blocks.compress(input, from, length, output, at, output.length - at);
                if (packed < length) {
                    frame.putInt(packed).position(at + packed);
                } else {
                    frame.putInt(Integer.MIN_VALUE | length).put(input, from, length);
                }
            }
            return frame.putInt(0).position();
        }
    },

    ZSTD(CompressionType.ZSTD, 1 << 15) {
        @Override
        int decompress(byte[] input, int offset, int length, byte[] output) {
            return new ZstdDecompressor().decompress(input, offset, length, output, 0, output.length);
        }

        @Override
        int compress(byte[] input, byte[] output) {
            return new ZstdCompressor().compress(input, 0, input.length, output, 0, output.length);
        }
    };

    /** In the place of a buffer's length, says that it was left as it is. */
    static final long UNCOMPRESSED = -1;

    /** A buffer passes through the heap whole, and no memory limit says how much room there is. */
    static final long MAX_BUFFER_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

    final byte id;

    /** No input grows by more than this. */
    final int maxRatio;

    Codec(byte id, int maxRatio) {
        this.id = id;
        this.maxRatio = maxRatio;
    }

    /** The codec of a batch; null if it is not compressed. */
    static @Nullable Codec of(Message message, RecordBatch batch) {
        if (batch.compression() != null) {
            for (Codec codec : values()) {
                if (codec.id == batch.compression().codec()
                        && batch.compression().method() == 0) {
                    return codec;
                }
            }
            throw new SluiceException(UNSUPPORTED_FILE, "a batch is compressed in a way other than LZ4 and ZSTD");
        }
        // Arrow 0.17, and Feather files of its time, name the codec here.
        for (int index = 0; index < message.customMetadataLength(); index++) {
            ByteBuffer key = message.customMetadata(index).keyAsByteBuffer();
            if (key != null && Framing.hasText(key, key.position(), "ARROW:experimental_compression")) {
                return message.customMetadata(index).value().equalsIgnoreCase("zstd") ? ZSTD : LZ4;
            }
        }
        return null;
    }

    /** Room for either codec's output. */
    static int maxCompressedLength(int length) {
        return length + length / 128 + 128;
    }

    /** Fills {@code output} exactly, from the rest of a buffer that has an array. */
    void inflate(ByteBuffer input, byte[] output) {
        if (decompress(input.array(), input.arrayOffset() + input.position(), input.remaining(), output)
                != output.length) {
            throw malformed("a compressed buffer does not hold the " + output.length + " bytes that it claims");
        }
    }

    /** Returns the length of the output, or more than there is room for. */
    abstract int decompress(byte[] input, int offset, int length, byte[] output);

    /** Returns the length of the output. */
    abstract int compress(byte[] input, byte[] output);
}
