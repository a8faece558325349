package dev.sluice.formats.internal.table;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.ReadErrors;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The contents of a table's files, of which those used longest ago go when there are too many. Thread-safe. */
final class ContentsCache {
    static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    private record Entry(InputFile version, FileContents contents, long bytes) {}

    private final FileFormat format;
    private final long maxBytes;

    // Guarded by this. Keyed by name, so that a new version of a file displaces the old.
    private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    ContentsCache(FileFormat format, long maxBytes) {
        this.format = format;
        this.maxBytes = maxBytes;
    }

    /** Tasks share no read in flight, so that one's cancellation cannot fail another. */
    CompletableFuture<FileContents> describe(InputFile file, Executor blocking) {
        FileContents known = find(file);
        if (known != null) {
            return completedFuture(known);
        }
        return completedFuture(file)
                .thenCompose(version -> format.describe(version, blocking))
                .handle((contents, failure) -> {
                    if (failure != null) {
                        throw ReadErrors.failed(file.name(), failure);
                    }
                    keep(new Entry(file, contents, contents.heapBytes()));
                    return contents;
                });
    }

    private synchronized @Nullable FileContents find(InputFile file) {
        Entry entry = entries.get(file.name());
        return entry != null && entry.version.equals(file) ? entry.contents : null;
    }

    private synchronized void keep(Entry entry) {
        if (entry.bytes > maxBytes) {
            return;
        }
        Entry old = entries.put(entry.version.name(), entry);
        bytes += entry.bytes - (old == null ? 0 : old.bytes);
        for (Iterator<Entry> eldest = entries.values().iterator(); bytes > maxBytes; eldest.remove()) {
            bytes -= eldest.next().bytes;
        }
    }
}
