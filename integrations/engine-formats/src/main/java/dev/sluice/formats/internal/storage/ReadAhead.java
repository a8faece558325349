package dev.sluice.formats.internal.storage;

import dev.sluice.connector.ScanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Reads the ranges that one source needs before it needs them. For one thread at a time.
 *
 * <p>If they fit in the budget, one read fetches them all. If not, each stream gets a share in proportion to its length,
 * since a row group's columns are used up at the same pace. The budget bounds only what is fetched early: what a stream is
 * asked for is always read, so no stream ever waits for another.
 */
public final class ReadAhead implements AutoCloseable {
    private static final long MIN_BUDGET = 256 << 10;
    private static final long MAX_BUDGET = 32 << 20;

    /** With a driver for each processor and two sources for each driver, a scan takes an eighth of the limit. */
    private static final int BUDGETS_IN_LIMIT =
            16 * Math.max(2, Runtime.getRuntime().availableProcessors());

    private final InputFile file;
    private final Executor blocking;
    private final List<WindowedStream> streams = new ArrayList<>();
    private final List<CompletableFuture<?>> reads = new ArrayList<>();

    private ReadAhead(InputFile file, Executor blocking) {
        this.file = file;
        this.blocking = blocking;
    }

    /** Starts to read. Each stream's ranges are in the order of their offsets. */
    public static ReadAhead of(InputFile file, List<List<Range>> streams, ScanContext scan, SourceMemory memory) {
        long budget = Math.max(MIN_BUDGET, Math.min(MAX_BUDGET, scan.task().memoryLimit() / BUDGETS_IN_LIMIT));
        return of(file, streams, memory, scan.task().blockingExecutor(), budget);
    }

    static ReadAhead of(
            InputFile file, List<List<Range>> streams, SourceMemory memory, Executor blocking, long budget) {
        List<List<Range>> spans = new ArrayList<>(streams.size());
        double total = 0;
        for (List<Range> ranges : streams) {
            List<Range> joined = WindowedStream.join(file, ranges);
            spans.add(joined);
            total += length(joined);
        }
        ReadAhead ahead = new ReadAhead(file, blocking);
        List<Window> first = new ArrayList<>();
        try {
            for (List<Range> joined : spans) {
                long share = total <= budget ? Long.MAX_VALUE : (long) (budget * (length(joined) / total));
                WindowedStream stream = new WindowedStream(file, joined, share, memory, ahead::fill);
                ahead.streams.add(stream);
                stream.addEarlyWindows(first);
            }
            ahead.fill(first);
            return ahead;
        } catch (RuntimeException | Error e) {
            ahead.close();
            throw e;
        }
    }

    public RangeStream stream(int index) {
        return streams.get(index);
    }

    /** Cancels the reads in flight. One that is moving bytes gives its buffers back when it ends. */
    @Override
    public void close() {
        streams.forEach(WindowedStream::close);
        for (CompletableFuture<?> read : reads) {
            if (!read.isDone()) {
                read.cancel(true);
            }
        }
        reads.clear();
    }

    private void fill(List<Window> windows) {
        if (!windows.isEmpty()) {
            reads.removeIf(CompletableFuture::isDone);
            reads.add(Window.fill(windows, file, blocking));
        }
    }

    private static long length(List<Range> ranges) {
        long length = 0;
        for (Range range : ranges) {
            length += range.length();
        }
        return length;
    }
}
