package dev.sluice.sql.internal.shell.tables;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a table's files hold, told by their name or else by their first bytes. */
enum FileKind {
    PARQUET,
    ARROW,
    CSV,
    TSV;

    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[{]");
    private static final int FILES_TO_TRY = 100;

    /** Text has no mark of its own, so what is nothing else is CSV. A path that cannot be read is left to its reader to explain. */
    static FileKind of(Path path) {
        return byName(path).or(() -> byFiles(path)).orElse(CSV);
    }

    /** The path itself or, for a glob, the folder above its first pattern. */
    static Path fixedPart(Path path) {
        Path fixed = path;
        while (!Files.exists(fixed) && GLOB_CHARACTER.matcher(fixed.toString()).find()) {
            fixed = Objects.requireNonNullElse(fixed.getParent(), Path.of(""));
        }
        return fixed;
    }

    private static Optional<FileKind> byFiles(Path path) {
        Path root = fixedPart(path);
        try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            // To the engine, ** and its slash may also stand for no folder.
            String glob =
                    root.equals(path) ? "**" : root.relativize(path).toString().replace("**/", "**");
            PathMatcher matcher = path.getFileSystem().getPathMatcher("glob:" + glob);
            return files.filter(file -> matcher.matches(root.relativize(file))
                            && !isHidden(root.relativize(file))
                            && Files.isRegularFile(file))
                    .limit(FILES_TO_TRY)
                    .flatMap(file -> byName(file).or(() -> byContent(file)).stream())
                    .findFirst();
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static boolean isHidden(Path relative) {
        return IntStream.range(0, relative.getNameCount())
                .anyMatch(i -> relative.getName(i).toString().matches("[._][^=]*"));
    }

    private static Optional<FileKind> byName(Path path) {
        String name = path.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
            case ".parquet" -> Optional.of(PARQUET);
            case ".arrow", ".arrows", ".feather" -> Optional.of(ARROW);
            case ".csv" -> Optional.of(CSV);
            case ".tsv" -> Optional.of(TSV);
            case ".json", ".jsonl", ".ndjson", ".xls", ".xlsx", ".orc", ".avro", ".zip" ->
                throw new SluiceException(UNSUPPORTED_FILE, path + " is not Parquet, Arrow or CSV");
            default -> Optional.empty();
        };
    }

    private static Optional<FileKind> byContent(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String start = new String(in.readNBytes(6), ISO_8859_1);
            if (start.startsWith("PAR1")) {
                return Optional.of(PARQUET);
            }
            return start.equals("ARROW1") || start.startsWith("\377\377\377\377")
                    ? Optional.of(ARROW)
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
