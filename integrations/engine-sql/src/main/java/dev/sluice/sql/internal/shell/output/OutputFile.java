package dev.sluice.sql.internal.shell.output;

import static dev.sluice.error.ErrorCode.WRITE_FAILED;

import dev.sluice.error.SluiceException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file that is written beside its target, and takes the target's place in one step when it is committed. A device or a
 * pipe has no place to take, and is written to at once. For one thread.
 */
public final class OutputFile implements AutoCloseable {
    /** These are links to whatever the process's streams are redirected to, which is not ours to replace. */
    private static final Pattern DESCRIPTOR = Pattern.compile("/dev/std(out|err)|/(dev|proc/self)/fd/\\d+");

    private final Path target;
    private final @Nullable Path temporary;
    private final OutputStream file;
    private OutputStream stream;

    private OutputFile(Path target, @Nullable Path temporary, OutputStream file) {
        this.target = target;
        this.temporary = temporary;
        this.file = file;
        this.stream = new BufferedOutputStream(file, 1 << 16);
    }

    public static OutputFile open(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw new SluiceException(WRITE_FAILED, path + " is a folder");
        }
        if (Files.exists(path)
                && (!Files.isRegularFile(path)
                        || DESCRIPTOR.matcher(path.toString()).matches())) {
            return new OutputFile(path, null, Files.newOutputStream(path, StandardOpenOption.APPEND));
        }
        Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        Path folder = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            throw new SluiceException(WRITE_FAILED, "there is no folder " + folder + " for " + path);
        }
        if (!Files.isWritable(folder) || (Files.exists(target) && !Files.isWritable(target))) {
            throw new SluiceException(WRITE_FAILED, "there is no permission to write " + path);
        }
        Path temporary = folder.resolve(".sluice-" + UUID.randomUUID() + ".tmp");
        // Ctrl-C ends the JVM without closing this.
        temporary.toFile().deleteOnExit();
        OutputFile output =
                new OutputFile(target, temporary, Files.newOutputStream(temporary, StandardOpenOption.CREATE_NEW));
        try {
            if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
            }
            if (path.toString().toLowerCase(Locale.ROOT).endsWith(".gz")) {
                output.stream = new GZIPOutputStream(output.stream, 1 << 16);
            }
        } catch (IOException e) {
            output.close();
            throw e;
        }
        return output;
    }

    /** Whether two paths lead to one file, which need not exist yet. */
    public static boolean isSame(Path one, Path other) throws IOException {
        return resolved(one).equals(resolved(other));
    }

    private static Path resolved(Path path) throws IOException {
        Path folder = path.toAbsolutePath().getParent();
        if (Files.isRegularFile(path)) {
            return path.toRealPath();
        }
        return folder != null && Files.isDirectory(folder) ? folder.toRealPath().resolve(path.getFileName()) : path;
    }

    public OutputStream stream() {
        return stream;
    }

    public void commit() throws IOException {
        stream.close();
        if (temporary != null) {
            try (FileChannel written = FileChannel.open(temporary, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Discards what has not been committed. */
    @Override
    public void close() throws IOException {
        file.close();
        if (temporary != null) {
            Files.deleteIfExists(temporary);
        }
    }
}
