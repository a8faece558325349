package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.InputFile.Part;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The requests to the host's storage that one read makes. Thread-safe.
 *
 * <p>The host never sees the targets, which are recycled. Its answers are copied to them under the monitor and only until
 * the read has ended, so a late answer touches nothing.
 */
final class HostRead extends CompletableFuture<Boolean> {
    private final HostFile file;

    // Guarded by this.
    private final List<CompletableFuture<?>> requests = new ArrayList<>();
    private int unanswered;
    private boolean ended;

    private HostRead(HostFile file, int requestCount) {
        this.file = file;
        this.unanswered = requestCount;
    }

    /** Makes one request for each list of parts. */
    static HostRead start(HostFile file, List<List<Part>> requests) {
        HostRead read = new HostRead(file, requests.size());
        if (requests.isEmpty()) {
            read.complete(true);
        }
        for (int i = 0; i < requests.size() && !read.isDone(); i++) {
            read.request(requests.get(i));
        }
        return read;
    }

    @Override
    public boolean cancel(boolean interrupt) {
        List<CompletableFuture<?>> open = end();
        boolean cancelled = super.cancel(interrupt);
        open.forEach(request -> request.cancel(true));
        return cancelled;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback fails this read with whatever goes wrong.
    private void request(List<Part> parts) {
        long offset = parts.get(0).offset;
        int length = (int)
                (parts.stream().mapToLong(part -> part.range().end()).max().orElseThrow() - offset);
        try {
            CompletableFuture<ByteBuffer> request = Objects.requireNonNull(
                    file.storage().read(file.name(), offset, length), "the RangeReader returned null");
            if (!track(request)) {
                request.cancel(true);
            }
            request.whenComplete((answer, failure) -> {
                if (failure != null) {
                    fail(ReadErrors.failed(file.name(), failure));
                } else if (answer == null || answer.remaining() != length) {
                    fail(wrongAnswer(offset, length, answer));
                } else if (copy(answer, offset, parts)) {
                    complete(true);
                }
            });
        } catch (RuntimeException | Error e) {
            fail(ReadErrors.failed(file.name(), e));
        }
    }

    private SluiceException wrongAnswer(long offset, int length, @Nullable ByteBuffer answer) {
        return new SluiceException(
                SOURCE_FAILED,
                "the RangeReader gave " + (answer == null ? "null" : answer.remaining() + " bytes") + " for the "
                        + length + " at offset " + offset + " of " + file.name() + ", which was listed with "
                        + file.size());
    }

    private synchronized boolean track(CompletableFuture<?> request) {
        return !ended && requests.add(request);
    }

    /** Returns whether this was the last answer. */
    private synchronized boolean copy(ByteBuffer answer, long offset, List<Part> parts) {
        if (ended) {
            return false;
        }
        for (Part part : parts) {
            answer.get(answer.position() + (int) (part.offset - offset), part.target, part.at, part.length);
        }
        if (--unanswered == 0) {
            // They hold the host's buffers.
            requests.clear();
        }
        return unanswered == 0;
    }

    private void fail(SluiceException failure) {
        List<CompletableFuture<?>> open = end();
        completeExceptionally(failure);
        open.forEach(request -> request.cancel(true));
    }

    private synchronized List<CompletableFuture<?>> end() {
        ended = true;
        List<CompletableFuture<?>> open = List.copyOf(requests);
        requests.clear();
        return open;
    }
}
