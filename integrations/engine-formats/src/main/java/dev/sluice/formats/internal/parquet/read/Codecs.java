package dev.sluice.formats.internal.parquet.read;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;

import dev.sluice.error.SluiceException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;

/** Decompresses pages, with no native code of its own. */
final class Codecs {
    private Codecs() {}

    /** The most bytes that one compressed byte can stand for. */
    static long greatestRatio(CompressionCodec codec) {
        return switch (codec) {
            case SNAPPY -> 22; // A copy of 64 bytes takes three.
            case LZ4, LZ4_RAW -> 255; // Each byte of a match's length adds as many.
            case GZIP -> 1032; // A match of 258 bytes takes two bits.
            default -> 1 << 15; // A Zstandard block of 128 KiB takes four bytes.
        };
    }

    /** Fills the first {@code length} bytes of {@code out} from what remains of {@code page}. */
    static void decompress(CompressionCodec codec, ByteBuffer page, byte[] out, int length) {
        byte[] in = page.array();
        int at = page.arrayOffset() + page.position();
        int size = page.remaining();
        int written;
        try {
            written = switch (codec) {
                case SNAPPY -> Snappy.decompress(in, at, size, out, length);
                case ZSTD -> new ZstdDecompressor().decompress(in, at, size, out, 0, length);
                case LZ4_RAW -> new Lz4Decompressor().decompress(in, at, size, out, 0, length);
                case LZ4 ->
                    isHadoopFramed(page, length)
                            ? unframe(page.slice(), out, length)
                            : new Lz4Decompressor().decompress(in, at, size, out, 0, length);
                case GZIP -> inflate(new ByteArrayInputStream(in, at, size), out, length);
                default ->
                    throw new SluiceException(UNSUPPORTED_FILE, "pages compressed with " + codec + " are not read");
            };
        } catch (IOException | MalformedInputException | IllegalArgumentException e) {
            throw new BadPageException("a page is not valid " + codec + " data", e);
        }
        BadPageException.check(written == length, "a page does not decompress to the size that it says");
    }

    private static int inflate(InputStream compressed, byte[] out, int length) throws IOException {
        try (InputStream in = new GZIPInputStream(compressed, 1 << 13)) {
            int read = in.readNBytes(out, 0, length);
            return in.read() < 0 ? read : read + 1;
        }
    }

    /** The old LZ4 codec is a bare block from some writers, and from Hadoop blocks that each follow their two sizes. */
    private static boolean isHadoopFramed(ByteBuffer page, int length) {
        ByteBuffer frames = page.slice();
        long total = 0;
        while (frames.remaining() >= 2 * Integer.BYTES) {
            total += Integer.toUnsignedLong(frames.getInt());
            int size = frames.getInt();
            if (size < 0 || size > frames.remaining()) {
                return false;
            }
            frames.position(frames.position() + size);
        }
        return total == length && !frames.hasRemaining();
    }

    private static int unframe(ByteBuffer frames, byte[] out, int length) {
        int written = 0;
        while (frames.hasRemaining()) {
            int room = Math.min(frames.getInt(), length - written);
            ByteBuffer block = Page.take(frames, frames.getInt());
            written += new Lz4Decompressor()
                    .decompress(block.array(), block.arrayOffset(), block.remaining(), out, written, room);
        }
        return written;
    }
}
