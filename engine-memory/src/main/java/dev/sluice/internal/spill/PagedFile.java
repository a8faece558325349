package dev.sluice.internal.spill;

import static dev.sluice.error.ErrorCode.SPILL_DAMAGED;

import dev.sluice.error.SluiceException;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task's real file, whose failures come out as coded errors. Thread-safe: transfers take turns.
 *
 * <p>It is not a {@code FileChannel}, because an interrupt of any one thread would close that for all, and because a channel
 * keeps a direct buffer, outside every limit, for each thread that has used it.
 */
final class PagedFile {
    static final int PAGE_BYTES = 64 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(PagedFile.class);

    private final Path path;
    private final RandomAccessFile file;
    private boolean closed;

    PagedFile(Path path) throws IOException {
        this.path = path;
        this.file = new RandomAccessFile(path.toFile(), "rw");
    }

    synchronized void write(long offset, byte[] bytes, int length) {
        try {
            seek(offset);
            file.write(bytes, 0, length);
        } catch (IOException e) {
            throw DiskErrors.writing(path, e);
        }
    }

    synchronized void read(long offset, byte[] bytes, int length) {
        try {
            seek(offset);
            file.readFully(bytes, 0, length);
        } catch (EOFException e) {
            throw damaged();
        } catch (IOException e) {
            throw DiskErrors.reading(path, e);
        }
    }

    SluiceException damaged() {
        return new SluiceException(
                SPILL_DAMAGED,
                "the spill file " + path + " no longer holds what was written to it."
                        + " Check the disk and what else writes there, then run the query again.");
    }

    /** Removes the name, which is quick while the file is open. Windows allows it only after the close. */
    void unlink() throws IOException {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            close();
            Files.deleteIfExists(path);
        }
    }

    /** Once the name is gone this frees the disk, which takes time in proportion. Idempotent. */
    synchronized void close() {
        closed = true;
        try {
            file.close();
        } catch (IOException e) {
            LOG.debug("Closing {} reported a failure to write bytes that nobody needs", path, e);
        }
    }

    private void seek(long offset) throws IOException {
        if (closed) {
            throw BlockFile.closedError();
        }
        file.seek(offset);
    }
}
