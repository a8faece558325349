package dev.sluice.spark.internal.scan;

import dev.sluice.formats.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.executor.InputMetrics;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file through Hadoop. It waits on the thread of Spark's task, as Spark's own reader does, since file systems
 * take their user from that thread, and a kill interrupts it.
 */
final class HadoopReader implements RangeReader, AutoCloseable {
    private final Path path;
    private final Configuration hadoop;
    private final InputMetrics metrics;
    private @Nullable FSDataInputStream stream;
    private byte[] buffer = {};

    HadoopReader(Path path, Configuration hadoop, InputMetrics metrics) {
        this.path = path;
        this.hadoop = hadoop;
        this.metrics = metrics;
    }

    @Override
    public CompletableFuture<ByteBuffer> read(String name, long offset, int length) {
        if (buffer.length < length) {
            buffer = new byte[Math.max(length, length + length / 8)];
        }
        try {
            if (stream == null) {
                stream = path.getFileSystem(hadoop).open(path);
            }
            // A positioned read would open a local file and its checksums again.
            stream.seek(offset);
            stream.readFully(buffer, 0, length);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
        metrics.incBytesRead(length);
        return CompletableFuture.completedFuture(ByteBuffer.wrap(buffer, 0, length));
    }

    @Override
    public void close() {
        IOUtils.closeStream(stream);
    }
}
