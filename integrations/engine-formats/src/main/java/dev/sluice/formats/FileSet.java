package dev.sluice.formats;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.HostFile;
import dev.sluice.formats.internal.table.HostListing;
import dev.sluice.formats.internal.table.Listing;
import dev.sluice.formats.internal.table.PathListing;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Says which files a table has. Folders named {@code key=value} among them become columns. Making one reads nothing.
 * Immutable and thread-safe.
 *
 * <p>Folders, globs and lists of several files leave out empty files, names that start with a dot or an underscore, and
 * the likes of {@code README.md} and {@code *.crc}.
 */
public final class FileSet {
    private final Listing listing;

    private FileSet(Listing listing) {
        this.listing = listing;
    }

    /** A file, all files below a folder or, if there is no such path, those that match it as a glob. */
    public static FileSet of(Path path) {
        return new FileSet(PathListing.of(Objects.requireNonNull(path, "path")));
    }

    /** The files whose paths below a folder match a glob, in the syntax of {@link java.nio.file.FileSystem#getPathMatcher}. */
    public static FileSet matching(Path folder, String glob) {
        return new FileSet(
                PathListing.matching(Objects.requireNonNull(folder, "folder"), Objects.requireNonNull(glob, "glob")));
    }

    /**
     * Files in the host's own storage, which must not change while a table of them is in use. The list is copied. The reader
     * stays the host's, and must work for as long as such a table is used.
     */
    public static FileSet of(List<Entry> files, RangeReader reader) {
        HostFile.Storage storage = Objects.requireNonNull(reader, "reader")::read;
        return new FileSet(new HostListing(files.stream()
                .map(file -> new HostFile(file.name, file.size, storage))
                .toList()));
    }

    Listing listing() {
        return listing;
    }

    @Override
    public String toString() {
        return listing.name();
    }

    /**
     * A file in the host's own storage. Immutable.
     *
     * @param name what its {@link RangeReader} knows it by, with a slash after each folder. Errors and plans show it.
     * @param size its length in bytes
     */
    public record Entry(String name, long size) {
        public Entry {
            Objects.requireNonNull(name, "name");
            if (size < 0) {
                throw new SluiceException(INVALID_ARGUMENT, name + " cannot have " + size + " bytes");
            }
        }
    }
}
