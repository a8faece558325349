package dev.sluice.sql.internal.shell.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files that a table's path stands for, be it a file, a folder or a glob. */
public final class TableFiles {
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[{]");

    private TableFiles() {}

    /** Whether a file exists and is one of a path's, under any name. */
    public static boolean include(Path path, Path file) {
        return Files.isRegularFile(file)
                && search(path, files -> files.filter(each -> isSameFile(each, file)))
                        .isPresent();
    }

    /** The path itself or, for a glob, the folder above its first pattern. */
    static Path fixedPart(Path path) {
        Path fixed = path;
        while (!Files.exists(fixed) && GLOB_CHARACTER.matcher(fixed.toString()).find()) {
            fixed = Objects.requireNonNullElse(fixed.getParent(), Path.of(""));
        }
        return fixed;
    }

    /** The first thing found among a path's files. Nothing is found in one that cannot be read: its reader will say why. */
    static <T> Optional<T> search(Path path, Function<Stream<Path>, Stream<T>> finder) {
        Path root = fixedPart(path);
        try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            // To the engine, ** and its slash may also stand for no folder.
            String glob =
                    root.equals(path) ? "**" : root.relativize(path).toString().replace("**/", "**");
            PathMatcher matcher = path.getFileSystem().getPathMatcher("glob:" + glob);
            return finder.apply(files.filter(file -> matcher.matches(root.relativize(file))
                            && !isHidden(root.relativize(file))
                            && Files.isRegularFile(file)))
                    .findFirst();
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static boolean isHidden(Path relative) {
        return IntStream.range(0, relative.getNameCount())
                .anyMatch(i -> relative.getName(i).toString().matches("[._][^=]*"));
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
