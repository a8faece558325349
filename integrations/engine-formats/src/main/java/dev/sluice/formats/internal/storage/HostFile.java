package dev.sluice.formats.internal.storage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A file in the host's own storage, which does not change. Parts that lie near each other are fetched in one request. */
public record HostFile(String name, long size, Storage storage) implements InputFile {
    /** Fetching this much for nothing costs an object store far less than another request does. */
    static final int MAX_GAP = 256 << 10;

    /** Past this, requests side by side are faster than one. */
    static final int MAX_COALESCED = 8 << 20;

    /** The host's reader, which is not trusted. */
    @FunctionalInterface
    public interface Storage {
        @Nullable
        CompletableFuture<ByteBuffer> read(String name, long offset, int length);
    }

    @Override
    public CompletableFuture<?> read(long offset, byte[] target, int at, int length, Executor blocking) {
        return read(List.of(new Part(offset, target, at, length)), blocking);
    }

    @Override
    public CompletableFuture<?> read(List<Part> parts, Executor blocking) {
        for (Part part : parts) {
            if (!part.range().isWithin(size)) {
                return CompletableFuture.failedFuture(ReadErrors.outside(this, part.range()));
            }
        }
        HostRead read = HostRead.start(this, coalesce(parts));
        return blocking instanceof TaskExecutor owner ? owner.task().cancelOnEnd(read) : read;
    }

    private static List<List<Part>> coalesce(List<Part> parts) {
        List<List<Part>> requests = new ArrayList<>();
        List<Part> request = new ArrayList<>();
        long end = 0;
        for (Part part : parts) {
            if (part.length == 0) {
                continue;
            }
            if (request.isEmpty()
                    || part.offset - end > MAX_GAP
                    || part.range().end() - request.get(0).offset > MAX_COALESCED) {
                request = new ArrayList<>();
                requests.add(request);
            }
            request.add(part);
            end = Math.max(end, part.range().end());
        }
        return requests;
    }
}
