package dev.sluice.sql.internal.shell;

import dev.sluice.sql.internal.shell.output.Format;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The command line. Its flags are frozen. */
@Command(
        name = "sluice",
        sortOptions = false,
        customSynopsis = "java -jar sluice.jar [--table NAME=PATH]... [-c SQL | -f FILE] [OPTION]...",
        description =
                "Runs SQL on Parquet, Arrow and CSV files. Without -c or -f it reads standard input, and is interactive if that is a terminal.%n",
        footer = "%nExample:%n  java -jar sluice.jar --table sales=sales.csv -c \"SELECT count(*) FROM sales\"")
final class Options {
    @Option(
            names = "--table",
            paramLabel = "NAME=PATH",
            description = "A file, a folder or a glob as a table. Repeats.")
    List<String> tables = new ArrayList<>();

    @Option(
            names = "--csv-option",
            paramLabel = "NAME.OPTION=VALUE",
            description = "How to read a CSV table, as in sales.delimiter=';'. Repeats.")
    List<String> csvOptions = new ArrayList<>();

    @Option(names = "-c", paramLabel = "SQL", description = "The statements to run, parted by semicolons.")
    @Nullable
    String sql;

    @Option(names = "-f", paramLabel = "FILE", description = "A file of statements, in UTF-8.")
    @Nullable
    Path script;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            converter = FormatName.class,
            description = "table (the default), csv, or json with one object a line.")
    @Nullable
    Format format;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description =
                    "Writes to a file, if all statements succeed. Without --format, its extension decides: csv, tsv, json, parquet, arrow or arrows.")
    @Nullable
    Path output;

    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description = "Writes an HTML page with the plan and the timeline of the last query, even if it fails.")
    @Nullable
    Path profile;

    @Option(names = "--threads", paramLabel = "N", description = "By default, one for each processor.")
    int threads = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            converter = ByteSize.class,
            description = "Such as 500MB or 2GiB. Past it, a query spills to disk.")
    @Nullable
    Long memoryLimit;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    boolean wantsHelp;

    @Option(names = "--version", versionHelp = true, description = "Shows the version.")
    boolean wantsVersion;

    static String version() {
        return "Sluice "
                + Objects.requireNonNullElse(Options.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    Format resultFormat() {
        if (format != null) {
            return format;
        }
        return output == null ? Format.TABLE : Format.of(output);
    }

    static final class FormatName implements ITypeConverter<Format> {
        @Override
        public Format convert(String name) {
            return Stream.of(Format.TABLE, Format.CSV, Format.JSON)
                    .filter(format -> format.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException("'" + name
                            + "' is not table, csv or json. For Parquet or Arrow, give --output such a file"));
        }
    }
}
