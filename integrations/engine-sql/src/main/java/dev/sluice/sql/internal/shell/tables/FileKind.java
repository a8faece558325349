package dev.sluice.sql.internal.shell.tables;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** What a table's files hold, told by their name or else by their first bytes. */
enum FileKind {
    PARQUET,
    ARROW,
    CSV,
    TSV;

    private static final int FILES_TO_TRY = 100;

    /** Text has no mark of its own, so what is nothing else is CSV. A path that cannot be read is left to its reader to explain. */
    static FileKind of(Path path) {
        return byName(path).or(() -> byFiles(path)).orElse(CSV);
    }

    private static Optional<FileKind> byFiles(Path path) {
        return TableFiles.search(
                path,
                files -> files.limit(FILES_TO_TRY).flatMap(file -> byName(file).or(() -> byContent(file)).stream()));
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
