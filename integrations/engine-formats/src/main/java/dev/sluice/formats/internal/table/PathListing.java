package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.FILE_NOT_FOUND;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.PathFile;
import dev.sluice.formats.internal.storage.ReadErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A file, the files below a folder, or those that match a glob, as they are at each call. */
public final class PathListing implements Listing {
    private final Path path;
    private final @Nullable Glob glob;

    private PathListing(Path path, @Nullable Glob glob) {
        this.path = path;
        this.glob = glob;
    }

    public static Listing of(Path path) {
        return new PathListing(path, null);
    }

    public static Listing matching(Path folder, String glob) {
        return new PathListing(folder, new Glob(folder.getFileSystem(), glob));
    }

    @Override
    public String name() {
        return glob == null ? path.toString() : path + path.getFileSystem().getSeparator() + glob;
    }

    @Override
    public CompletableFuture<List<ListedFile>> list(Executor blocking) {
        return CompletableFuture.supplyAsync(this::list, blocking);
    }

    private List<ListedFile> list() {
        try {
            List<ListedFile> files = glob != null ? FolderWalk.list(path, glob, MAX_FILES) : listPath();
            if (files.isEmpty()) {
                throw new SluiceException(FILE_NOT_FOUND, "there is no data file in " + name());
            }
            return files;
        } catch (IOException | RuntimeException e) {
            throw ReadErrors.failed(name(), e);
        }
    }

    private List<ListedFile> listPath() throws IOException {
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return listAsGlob(e);
        }
        if (attributes.isDirectory()) {
            return FolderWalk.list(path, null, MAX_FILES);
        }
        if (!attributes.isRegularFile()) {
            throw new SluiceException(
                    INVALID_ARGUMENT, path + " is not a regular file, so it cannot be read by ranges");
        }
        return List.of(new ListedFile(PathFile.of(path, attributes), Map.of()));
    }

    /** The pattern starts at the first name that has glob characters and is not a folder's own. */
    private List<ListedFile> listAsGlob(NoSuchFileException missing) throws IOException {
        Path folder =
                path.getRoot() != null ? path.getRoot() : path.getFileSystem().getPath("");
        List<String> pattern = new ArrayList<>();
        for (Path name : path) {
            if (pattern.isEmpty() && (!Glob.isPattern(name.toString()) || Files.isDirectory(folder.resolve(name)))) {
                folder = folder.resolve(name);
            } else {
                pattern.add(name.toString());
            }
        }
        if (pattern.isEmpty()) {
            throw missing;
        }
        return FolderWalk.list(folder, new Glob(path.getFileSystem(), String.join("/", pattern)), MAX_FILES);
    }
}
