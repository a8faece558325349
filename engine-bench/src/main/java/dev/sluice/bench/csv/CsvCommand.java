package dev.sluice.bench.csv;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.sum;
import static java.util.stream.Collectors.joining;

import dev.sluice.bench.data.DataSet;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.Harness;
import dev.sluice.bench.harness.HarnessOptions;
import dev.sluice.bench.harness.Query;
import dev.sluice.bench.tpch.TpchCommand;
import dev.sluice.bench.tpch.TpchGenerator;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.Csv;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code csv} command. */
@Command(
        name = "csv",
        description = "Times a scan of all columns of TPC-H's lineitem, from a CSV file that DuckDB wrote.",
        sortOptions = false)
public final class CsvCommand implements Callable<Integer> {
    @Option(names = "--scale", paramLabel = "FACTOR", description = "1 is about 750 MB. Default: ${DEFAULT-VALUE}.")
    BigDecimal scale = BigDecimal.ONE;

    @Mixin
    HarnessOptions options = new HarnessOptions(1, 3);

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        CommandLine command = spec.commandLine();
        TpchCommand.validateScale(command, scale);
        options.validate(command);
        DataSet data = TpchGenerator.dataSet(scale);
        Path file = lineitem(data);
        long start = System.nanoTime();
        Table table = Csv.table(file);
        String title = String.format(
                Locale.ROOT,
                "Both engines read lineitem from %,d bytes of CSV in each run, and neither infers types in it."
                        + " Sluice inferred them once, in %d ms on a cold JVM.",
                Files.size(file),
                (System.nanoTime() - start) / 1_000_000);
        try (LoadedTables none = new LoadedTables(data)) {
            return new Harness(options, command.getOut()).run(title, none, List.of(query(table, file))) ? 0 : 1;
        }
    }

    /** Sums each column of numbers and takes the greatest of each other, so that every cell is converted. */
    private static Query query(Table table, Path file) {
        RowType type = table.rowType();
        PlanNode plan = PlanBuilder.scan(table)
                .aggregate(
                        List.of(),
                        type.names().stream()
                                .map(name -> (type.type(name).isNumeric() ? sum(col(name)) : max(col(name))).as(name))
                                .toList())
                .build();
        String sql = "SELECT %s FROM read_csv(%s, auto_detect = false, header = true, quote = '\"', columns = {%s})"
                .formatted(
                        type.names().stream()
                                .map(name -> (type.type(name).isNumeric() ? "sum(" : "max(") + name + ")")
                                .collect(joining(", ")),
                        literal(file),
                        type.names().stream()
                                .map(name -> name + ": '" + type.type(name) + "'")
                                .collect(joining(", ")));
        return new Query("lineitem", plan, sql, List.of());
    }

    /** The file exists only once it is complete. */
    private static Path lineitem(DataSet data) throws IOException, SQLException {
        Path file = data.folder().resolve("lineitem.csv");
        if (Files.exists(file)) {
            return file;
        }
        System.err.println("Writing " + file);
        Path partial = Files.createTempFile(data.folder(), "lineitem", ".partial");
        Properties settings = new Properties();
        settings.setProperty("access_mode", "read_only");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + data.database(), settings);
                Statement statement = connection.createStatement()) {
            statement.execute("COPY lineitem TO " + literal(partial) + " (FORMAT csv, HEADER)");
            return Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
