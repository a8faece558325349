package dev.sluice.sql.internal.shell.tables;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.connector.Table;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.ArrowFiles;
import dev.sluice.formats.Csv;
import dev.sluice.formats.Parquet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tables of a command line. Their names ignore case, as SQL does. Nothing is read before {@link #open}. For one thread. */
public final class Catalog {
    private static final Pattern TABLE = Pattern.compile("([\\p{L}_][\\p{L}\\p{N}_]*)=(.+)", Pattern.DOTALL);
    private static final Pattern CSV_OPTION = Pattern.compile("([^.=]+)\\.([^=]+)=(.*)", Pattern.DOTALL);

    private final Map<String, Path> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<CsvOption> csvOptions = new ArrayList<>();
    private final List<String> csvTables = new ArrayList<>();

    private record CsvOption(String table, String name, String value) {
        void applyTo(CsvSettings settings) {
            try {
                settings.set(name, value);
            } catch (SluiceException e) {
                throw e.in("--csv-option " + table + "." + name);
            }
        }
    }

    /** Takes {@code NAME=PATH}. */
    public void addTable(String argument) {
        Matcher table = TABLE.matcher(argument);
        check(
                table.matches(),
                "--table takes NAME=PATH, where the name has letters, digits and underscores and starts with no digit, not \""
                        + argument + "\"");
        String path = table.group(2);
        // Most shells leave a tilde alone after an equals sign, and all do in the quotes that a glob needs.
        Path expanded =
                path.startsWith("~/") ? Path.of(System.getProperty("user.home"), path.substring(2)) : Path.of(path);
        check(
                paths.putIfAbsent(table.group(1), expanded) == null,
                "two tables are named \"" + table.group(1)
                        + "\", ignoring case. To read several files as one table, give a folder or a glob");
    }

    /** Takes {@code NAME.option=VALUE}, for a table that has been added. */
    public void addCsvOption(String argument) {
        Matcher parts = CSV_OPTION.matcher(argument);
        check(parts.matches(), "--csv-option takes NAME.option=VALUE, not \"" + argument + "\"");
        CsvOption option = new CsvOption(parts.group(1), parts.group(2), parts.group(3));
        check(
                paths.containsKey(option.table()),
                "--csv-option names the table \"" + option.table() + "\", which is not in " + paths.keySet());
        option.applyTo(new CsvSettings());
        csvOptions.add(option);
    }

    public List<Path> paths() {
        return List.copyOf(paths.values());
    }

    /** Reads each table's footers or first rows. The map is sorted, and its keys ignore case. */
    public Map<String, Table> open() {
        Map<String, Table> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        paths.forEach((name, path) -> tables.put(name, open(name, path)));
        return tables;
    }

    /** The arguments that would settle an error of the CSV reader; none for any other error. */
    public List<String> hints(SluiceException error) {
        if (error.code() != ErrorCode.AMBIGUOUS_FILE && error.code() != ErrorCode.MALFORMED_FILE) {
            return List.of();
        }
        // An error names its file, which starts with its table's path.
        String message = error.safeMessage();
        return csvTables.stream()
                .filter(name -> message.contains(fixedPart(name)))
                .max(Comparator.comparingInt(name -> fixedPart(name).length()))
                .map(name -> CsvSettings.hints(message, name))
                .orElse(List.of());
    }

    private String fixedPart(String table) {
        return TableFiles.fixedPart(Objects.requireNonNull(paths.get(table))).toString();
    }

    private Table open(String name, Path path) {
        List<CsvOption> options = csvOptions.stream()
                .filter(option -> option.table().equalsIgnoreCase(name))
                .toList();
        FileKind kind = FileKind.of(path);
        if (kind == FileKind.PARQUET || kind == FileKind.ARROW) {
            check(options.isEmpty(), "--csv-option names the table \"" + name + "\", which is not CSV");
            return kind == FileKind.PARQUET ? Parquet.table(path) : ArrowFiles.table(path);
        }
        CsvSettings settings = new CsvSettings();
        if (kind == FileKind.TSV) {
            settings.set("delimiter", "\t");
        }
        options.forEach(option -> option.applyTo(settings));
        csvTables.add(name);
        return Csv.table(path, settings.build());
    }

    private static void check(boolean holds, String message) {
        if (!holds) {
            throw new SluiceException(INVALID_ARGUMENT, message);
        }
    }
}
