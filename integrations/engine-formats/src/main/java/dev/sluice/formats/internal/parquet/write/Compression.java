package dev.sluice.formats.internal.parquet.write;

import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;

/** Compresses whole pages. For one thread at a time. */
@FunctionalInterface
interface Compression {
    byte[] compress(byte[] page) throws IOException;

    static Compression of(CompressionCodec codec) {
        return switch (codec) {
            case UNCOMPRESSED -> page -> page;
            case SNAPPY -> with(new SnappyCompressor());
            case ZSTD -> with(new ZstdCompressor());
            case LZ4_RAW -> with(new Lz4Compressor());
            case GZIP -> Compression::gzip;
            default -> throw new IllegalArgumentException("no compressor for " + codec);
        };
    }

    private static Compression with(Compressor compressor) {
        return page -> {
            byte[] room = new byte[compressor.maxCompressedLength(page.length)];
            return Arrays.copyOf(room, compressor.compress(page, 0, page.length, room, 0, room.length));
        };
    }

    private static byte[] gzip(byte[] page) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(page);
        }
        return bytes.toByteArray();
    }
}
