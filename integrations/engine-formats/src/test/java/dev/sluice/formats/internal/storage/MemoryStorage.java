package dev.sluice.formats.internal.storage;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** A host's storage that records its requests, and can leave them for the test to answer. */
public final class MemoryStorage implements HostFile.Storage {
    public record Request(String name, Range range, CompletableFuture<ByteBuffer> answer) {}

    public final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    private final Map<String, byte[]> files = new HashMap<>();
    private volatile boolean silent;

    public HostFile put(String name, byte[] bytes) {
        files.put(name, bytes);
        return new HostFile(name, bytes.length, this);
    }

    /** Forgets the requests so far, and answers no more by itself. */
    public void fallSilent() {
        requests.clear();
        silent = true;
    }

    public void answer(Request request) {
        request.answer.complete(
                ByteBuffer.wrap(files.get(request.name), (int) request.range.offset(), (int) request.range.length())
                        .asReadOnlyBuffer());
    }

    @Override
    public CompletableFuture<ByteBuffer> read(String name, long offset, int length) {
        Request request = new Request(name, new Range(offset, length), new CompletableFuture<>());
        if (!silent) {
            answer(request);
        }
        requests.add(request);
        return request.answer;
    }
}
