package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.FILE_NOT_FOUND;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.PathFile;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One walk over a folder. It follows links, though not back to a folder that it is in. For one thread. */
final class FolderWalk extends SimpleFileVisitor<Path> {
    static final int MAX_DEPTH = 64;

    private final Path root;
    private final @Nullable Glob glob;
    private final int maxFiles;
    private final List<ListedFile> files = new ArrayList<>();

    private FolderWalk(Path root, @Nullable Glob glob, int maxFiles) {
        this.root = root;
        this.glob = glob;
        this.maxFiles = maxFiles;
    }

    /** The data files, in the order of their paths. */
    static List<ListedFile> list(Path root, @Nullable Glob glob, int maxFiles) throws IOException {
        FolderWalk walk = new FolderWalk(root, glob, maxFiles);
        Files.walkFileTree(
                root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), glob == null ? Integer.MAX_VALUE : glob.depth(), walk);
        walk.files.sort(Comparator.comparing(listed -> listed.file().name()));
        return walk.files;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        if (isHidden(folder)) {
            return FileVisitResult.SKIP_SUBTREE;
        }
        if (root.relativize(folder).getNameCount() > MAX_DEPTH) {
            throw new SluiceException(LIMIT_EXCEEDED, root + " has folders more than " + MAX_DEPTH + " deep");
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        Path relative = root.relativize(file);
        if (isHidden(file) || (glob != null && !glob.matches(relative))) {
            return FileVisitResult.CONTINUE;
        }
        if (attributes.isSymbolicLink()) {
            throw new SluiceException(FILE_NOT_FOUND, file + " is a link that leads to no file");
        }
        if (attributes.isRegularFile() && !StrayFiles.isStray(String.valueOf(file.getFileName()), attributes.size())) {
            if (files.size() == maxFiles) {
                throw new SluiceException(LIMIT_EXCEEDED, root + " has more than " + maxFiles + " files");
            }
            List<String> folders = new ArrayList<>();
            for (int i = 0; i < relative.getNameCount() - 1; i++) {
                folders.add(relative.getName(i).toString());
            }
            files.add(new ListedFile(PathFile.of(file, attributes), PartitionFolders.parse(folders, file.toString())));
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
        boolean justRemoved = failure instanceof NoSuchFileException && !file.equals(root);
        if (justRemoved || failure instanceof FileSystemLoopException || isHidden(file)) {
            return FileVisitResult.CONTINUE;
        }
        throw failure;
    }

    private boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return !path.equals(root) && StrayFiles.isHidden(name) && (glob == null || !glob.asksFor(name));
    }
}
