package dev.sluice.internal.spill;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An engine's private directory. While the engine lives it holds a system lock on the file {@link #LOCK} there, which the
 * system lets go however the process ends. Guarded by its {@link SpillStore}.
 *
 * <p>Under POSIX a process loses its lock when it closes <em>any</em> descriptor of that file. The directory's name therefore
 * tells its process, so that the JVM's other engines, under whichever class loader, can leave it unopened.
 */
final class SpillDirectory implements AutoCloseable {
    static final String LOCK = "engine.lock";

    private static final Logger LOG = LoggerFactory.getLogger(SpillDirectory.class);
    private static final String PREFIX = "sluice-spill-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "\\d+-\\d+-\\w+");
    private static final String UNTAKEN_LOCK = LOCK + ".new";
    private static final String SUFFIX = ".spill";

    private final Path path;
    private final FileChannel lock;
    private long lastFile;

    private SpillDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static SpillDirectory create(Path parent) throws IOException {
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        // Where there are POSIX permissions, a temporary directory is its owner's alone.
        Path path = Files.createTempDirectory(parent, prefixOfThisProcess());
        try {
            return new SpillDirectory(path, takeLock(path));
        } catch (IOException e) {
            delete(path);
            throw e;
        }
    }

    /** Whether a path is named as the directory of an engine in some other process. */
    static boolean isOfAnotherProcess(Path path) {
        String name = String.valueOf(path.getFileName());
        return NAME.matcher(name).matches() && !name.startsWith(prefixOfThisProcess());
    }

    /** Deletes only what an engine makes, and the lock last, so that another engine can finish if this is cut short. */
    static void delete(Path path) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(path, "*" + SUFFIX)) {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
            Files.deleteIfExists(path.resolve(UNTAKEN_LOCK));
            Files.deleteIfExists(path.resolve(LOCK));
            Files.delete(path);
        } catch (NoSuchFileException e) {
            LOG.debug("The spill directory {} is already gone", path, e);
        } catch (IOException | DirectoryIteratorException e) {
            LOG.warn("Cannot delete the spill directory {}", path, e);
        }
    }

    Path nextFile() {
        return path.resolve(++lastFile + SUFFIX);
    }

    boolean isIntact() {
        return Files.exists(path.resolve(LOCK), NOFOLLOW_LINKS);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            LOG.warn("Cannot unlock the spill directory {}", path, e);
        }
        delete(path);
    }

    @Override
    public String toString() {
        return path.toString();
    }

    /** The file gets its name once it is locked, so nobody finds it free while its engine lives. */
    private static FileChannel takeLock(Path directory) throws IOException {
        Path untaken = directory.resolve(UNTAKEN_LOCK);
        FileChannel channel = FileChannel.open(untaken, CREATE_NEW, WRITE);
        try {
            if (channel.tryLock() == null) {
                throw new IOException(untaken + " is locked by another process");
            }
            Files.move(untaken, directory.resolve(LOCK));
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** With the start time, since a restarted container gives its process the same id. */
    private static String prefixOfThisProcess() {
        ProcessHandle process = ProcessHandle.current();
        long started = process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
        return PREFIX + process.pid() + "-" + started + "-";
    }
}
