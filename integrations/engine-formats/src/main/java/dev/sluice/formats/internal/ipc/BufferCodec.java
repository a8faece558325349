package dev.sluice.formats.internal.ipc;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.error.SluiceException;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** A way to compress each buffer of a record batch. */
public enum BufferCodec {
    LZ4(CompressionType.LZ4_FRAME, 255) {
        @Override
        int decompress(byte[] input, int offset, int length, byte[] output) {
            return Lz4Frame.decompress(input, offset, length, output);
        }

        @Override
        int compress(byte[] input, byte[] output) {
            return Lz4Frame.compress(input, output);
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

    BufferCodec(byte id, int maxRatio) {
        this.id = id;
        this.maxRatio = maxRatio;
    }

    /** The codec of a batch; null if it is not compressed. */
    static @Nullable BufferCodec of(Message message, RecordBatch batch) {
        if (batch.compression() != null) {
            for (BufferCodec codec : values()) {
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

    /** Returns the length of the output. */
    abstract int decompress(byte[] input, int offset, int length, byte[] output);

    /** Returns the length of the output. */
    abstract int compress(byte[] input, byte[] output);
}
