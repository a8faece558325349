package dev.sluice.internal.spill;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Clears the spill directories of processes that died. One is deleted only if it has an engine's name, is no link, belongs to
 * this user, and has a lock that can be taken. In any doubt it stays.
 */
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);

    private Leftovers() {}

    /** Does not throw: an engine that cannot tidy up can still run queries. */
    static void clear(Path parent) {
        try (DirectoryStream<Path> candidates = Files.newDirectoryStream(parent, SpillDirectory::isOfAnotherProcess)) {
            candidates.forEach(candidate -> clearIfAbandoned(parent, candidate));
        } catch (IOException | DirectoryIteratorException e) {
            LOG.debug("Cannot look for abandoned spill files in {}", parent, e);
        }
    }

    private static void clearIfAbandoned(Path parent, Path directory) {
        Path lock = directory.resolve(SpillDirectory.LOCK);
        try {
            if (Files.isDirectory(directory, NOFOLLOW_LINKS)
                    && Files.isRegularFile(lock, NOFOLLOW_LINKS)
                    && Files.getOwner(directory, NOFOLLOW_LINKS).equals(thisUser(parent))
                    && isFree(lock)) {
                LOG.info("Deleting {}, which a process left when it died", directory);
                SpillDirectory.delete(directory);
            }
        } catch (IOException | OverlappingFileLockException | UnsupportedOperationException e) {
            LOG.debug("Leaving the spill directory {}", directory, e);
        }
    }

    /** No engine takes a lock twice, so one that is free stays free. */
    private static boolean isFree(Path lock) throws IOException {
        try (FileChannel channel = FileChannel.open(lock, WRITE, NOFOLLOW_LINKS)) {
            return channel.tryLock() != null;
        }
    }

    /** The owner of a new file. A container's user often has no name to look up. */
    private static UserPrincipal thisUser(Path parent) throws IOException {
        Path probe = Files.createTempFile(parent, "sluice-", ".probe");
        try {
            return Files.getOwner(probe, NOFOLLOW_LINKS);
        } finally {
            Files.delete(probe);
        }
    }
}
