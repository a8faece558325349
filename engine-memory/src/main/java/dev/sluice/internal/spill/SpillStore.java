package dev.sluice.internal.spill;

import static dev.sluice.error.ErrorCode.SPILL_LIMIT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.text.Sizes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One engine's use of the disk: its directory, made at the first spill, and the bytes that its tasks' files take. A file is
 * charged from before it is made until it is deleted, so no bytes means no files. Thread-safe.
 */
public final class SpillStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpillStore.class);
    private static final long MIN_DEFAULT_LIMIT = 64 << 20;
    private static final long MAX_BYTES_FREED_AT_ONCE = 4 << 20;

    private final Path parent;
    private final OptionalLong givenLimit;
    private final Executor freer;
    private final TransferBuffers buffers = new TransferBuffers();

    /** Files that have no name any more and still take disk, with their bytes. */
    private final Map<PagedFile, Long> lingering = new HashMap<>();

    private @Nullable SpillDirectory directory;
    private long limit;
    private long usedBytes;
    private boolean closed;

    /**
     * Clears what dead processes left in {@code parent}, unless the limit is 0, which turns spilling off. {@code freer} closes
     * large files, and must take work until this is closed.
     */
    public SpillStore(Path parent, OptionalLong limit, Executor freer) {
        this.freer = freer;
        this.parent = parent.toAbsolutePath();
        this.givenLimit = limit;
        if (isEnabled()) {
            Leftovers.clear(this.parent);
        }
    }

    /** The space of a task, which closes it. It touches no disk until it is written to. */
    public SpillSpace newSpace(long taskLimit) {
        return new SpillSpace(this, taskLimit);
    }

    public synchronized long usedBytes() {
        return usedBytes;
    }

    /** Deletes the directory. Does not throw. */
    @Override
    public synchronized void close() {
        closed = true;
        freeLingering();
        if (directory != null) {
            directory.close();
            directory = null;
        }
    }

    boolean isEnabled() {
        return givenLimit.orElse(Long.MAX_VALUE) > 0;
    }

    TransferBuffers buffers() {
        return buffers;
    }

    /** A new file, for which {@code bytes} are charged. */
    synchronized PagedFile newFile(long bytes) {
        if (closed) {
            throw BlockFile.closedError();
        }
        try {
            SpillDirectory home = directory();
            if (usedBytes == 0 && lingering.isEmpty()) {
                limit = currentLimit();
            }
            checkRoomFor(bytes);
            PagedFile file = new PagedFile(home.nextFile());
            usedBytes += bytes;
            return file;
        } catch (IOException e) {
            throw DiskErrors.writing(parent, e);
        }
    }

    synchronized void charge(long bytes) {
        checkRoomFor(bytes);
        usedBytes += bytes;
    }

    /** The system takes about 100 ms to free a gigabyte, which a cancel should not wait for. */
    void delete(PagedFile file, long chargedBytes) {
        try {
            file.unlink();
        } catch (IOException e) {
            LOG.warn("Cannot delete a spill file, which counts against the limit until the engine closes", e);
            return;
        }
        synchronized (this) {
            usedBytes -= chargedBytes;
            lingering.put(file, chargedBytes);
            if (chargedBytes > MAX_BYTES_FREED_AT_ONCE && !closed) {
                freer.execute(() -> free(file));
                return;
            }
        }
        free(file);
    }

    private void free(PagedFile file) {
        file.close();
        synchronized (this) {
            lingering.remove(file);
        }
    }

    private void freeLingering() {
        List.copyOf(lingering.keySet()).forEach(this::free);
    }

    private long lingeringBytes() {
        long bytes = 0;
        for (long fileBytes : lingering.values()) {
            bytes += fileBytes;
        }
        return bytes;
    }

    /** Made anew if it has vanished, as idle directories do where a system cleans its temporary files. */
    private SpillDirectory directory() throws IOException {
        if (directory != null && !directory.isIntact()) {
            directory.close();
            directory = null;
        }
        if (directory == null) {
            directory = SpillDirectory.create(parent);
            LOG.info("Spilling to {}, with a limit of {}", directory, Sizes.format(currentLimit()));
        }
        return directory;
    }

    /** By default three quarters of the free space, measured while the engine takes none. */
    private long currentLimit() {
        return givenLimit.orElseGet(
                () -> Math.max(MIN_DEFAULT_LIMIT, parent.toFile().getUsableSpace() / 4 * 3));
    }

    private void checkRoomFor(long bytes) {
        if (usedBytes + lingeringBytes() + bytes > limit) {
            freeLingering();
        }
        if (usedBytes + bytes > limit) {
            throw new SluiceException(
                    SPILL_LIMIT,
                    "the engine's tasks need more disk in " + parent + " than its spill limit of " + Sizes.format(limit)
                            + ". Raise the engine's spillLimit or its memory limit, or run fewer queries at once.");
        }
    }
}
