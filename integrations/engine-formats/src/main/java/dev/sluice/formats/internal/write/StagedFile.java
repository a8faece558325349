package dev.sluice.formats.internal.write;

import static dev.sluice.error.ErrorCode.WRITE_FAILED;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file that is written under a hidden name beside its target, and takes the target's place in one step. Every call may
 * wait. For one thread at a time.
 */
final class StagedFile {
    private static final int MAX_LINKS = 40;
    private static final Set<OpenOption> NEW_FILE = Set.of(CREATE_NEW, WRITE);

    private final Path given;
    private Path target;
    private @Nullable Path temporary;
    private @Nullable WritableByteChannel channel;

    StagedFile(Path target) {
        this.given = target;
        this.target = target;
    }

    void create() throws IOException {
        target = followLinks(given.toAbsolutePath());
        checkTarget();
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            throw refused("there is no folder " + folder);
        }
        Path hidden = folder.resolve(".sluice-" + UUID.randomUUID() + ".tmp");
        temporary = hidden;
        Set<PosixFilePermission> permissions = permissionsToKeep();
        if (permissions == null) {
            channel = open(hidden);
        } else {
            // Given at once, so that it is never more open than the old file; and again, since the umask takes some
            // away.
            channel = open(hidden, PosixFilePermissions.asFileAttribute(permissions));
            if (!permissions.equals(Files.getPosixFilePermissions(hidden))) {
                Files.setPosixFilePermissions(hidden, permissions);
            }
        }
    }

    void append(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            requireNonNull(channel).write(bytes);
        }
    }

    /** Puts the bytes on the disk, so that a crash cannot leave the target's name on half a file, and closes the file. */
    void force() throws IOException {
        if (channel instanceof FileChannel file) {
            file.force(true);
        }
        requireNonNull(channel).close();
    }

    void publish() throws IOException {
        checkTarget();
        Files.move(requireNonNull(temporary), target, ATOMIC_MOVE, REPLACE_EXISTING);
        try (FileChannel folder = FileChannel.open(requireNonNull(target.getParent()), READ)) {
            folder.force(true);
        } catch (IOException | RuntimeException ignored) {
            // Not every file system can force a folder, and the move cannot be taken back.
        }
    }

    void delete() throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            if (temporary != null) {
                Files.deleteIfExists(temporary);
            }
        }
    }

    @Override
    public String toString() {
        return given.toString();
    }

    /** A link stays a link, and what it points to is replaced, or made if it is not there. */
    private Path followLinks(Path path) throws IOException {
        Path end = path;
        for (int links = 0; Files.isSymbolicLink(end); links++) {
            if (links == MAX_LINKS) {
                throw refused("it leads through more than " + MAX_LINKS + " symbolic links");
            }
            end = end.resolveSibling(Files.readSymbolicLink(end));
        }
        return end;
    }

    private void checkTarget() {
        if (Files.isDirectory(target)) {
            throw refused("it is a folder. Name a file in it.");
        }
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw refused("it is not a regular file. Write to a pipe or a device with OutputFormat.open.");
        }
    }

    private @Nullable Set<PosixFilePermission> permissionsToKeep() throws IOException {
        boolean posix = target.getFileSystem().supportedFileAttributeViews().contains("posix");
        return posix && Files.exists(target) ? Files.getPosixFilePermissions(target) : null;
    }

    private static WritableByteChannel open(Path path, FileAttribute<?>... attributes) throws IOException {
        try {
            return FileChannel.open(path, NEW_FILE, attributes);
        } catch (UnsupportedOperationException e) {
            return Files.newByteChannel(path, NEW_FILE, attributes);
        }
    }

    private SluiceException refused(String reason) {
        return new SluiceException(WRITE_FAILED, "cannot write " + given + ": " + reason);
    }
}
