package dev.sluice.bench.storage;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sluice.formats.FileSet;
import dev.sluice.formats.RangeReader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A stand-in for an object store with one file. It answers each request after a delay, from a timer. Thread-safe. */
final class SlowStorage implements RangeReader {
    private final ByteBuffer file;
    private final long latencyMillis;
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();

    SlowStorage(ByteBuffer file, long latencyMillis) {
        this.file = file;
        this.latencyMillis = latencyMillis;
    }

    @Override
    public CompletableFuture<ByteBuffer> read(String name, long offset, int length) {
        requests.incrementAndGet();
        bytes.addAndGet(length);
        ByteBuffer answer = file.slice(Math.toIntExact(offset), length);
        return latencyMillis == 0
                ? completedFuture(answer)
                : new CompletableFuture<ByteBuffer>().completeOnTimeout(answer, latencyMillis, TimeUnit.MILLISECONDS);
    }

    FileSet files() {
        return FileSet.of(List.of(new FileSet.Entry("sales.parquet", file.capacity())), this);
    }

    long requests() {
        return requests.get();
    }

    long bytes() {
        return bytes.get();
    }
}
