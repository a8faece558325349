package dev.sluice.bench.tpch;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.Harness;
import dev.sluice.bench.harness.HarnessOptions;
import dev.sluice.bench.harness.Question;
import dev.sluice.bench.harness.SqlQuery;
import dev.sluice.sql.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code tpch} command. */
@Command(
        name = "tpch",
        description = "Times queries derived from TPC-H, and checks them against DuckDB.",
        sortOptions = false)
public final class TpchCommand implements Callable<Integer> {
    private static final BigDecimal MIN_SCALE = new BigDecimal("0.001");
    private static final BigDecimal MAX_SCALE = new BigDecimal("100");

    enum Plans {
        HAND,
        SQL
    }

    @Option(names = "--scale", paramLabel = "FACTOR", description = "1 is about 1 GB. Default: ${DEFAULT-VALUE}.")
    BigDecimal scale = BigDecimal.ONE;

    @Option(names = "--queries", split = ",", paramLabel = "N", description = "Default: all 22.")
    List<Integer> numbers = TpchQueries.numbers();

    @Option(
            names = "--plans",
            split = ",",
            paramLabel = "hand|sql",
            description =
                    "Run hand-built plans, plans made from the SQL texts, or with hand,sql both by turns. Default: hand.")
    List<Plans> plans = List.of(Plans.HAND);

    @Mixin
    HarnessOptions options = new HarnessOptions(10, 9);

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        CommandLine command = spec.commandLine();
        validate(command);
        try (LoadedTables tables = new LoadedTables(TpchGenerator.dataSet(scale), options.source())) {
            List<? extends Question> queries =
                    questions(numbers.stream().distinct().toList(), tables);
            String title = "Scale " + scale.toPlainString()
                    + ". These figures are derived from TPC-H and are not comparable to its published results.";
            return new Harness(options, command.getOut()).run(title, tables, queries) ? 0 : 1;
        }
    }

    public static void validateScale(CommandLine command, BigDecimal scale) {
        if (scale.compareTo(MIN_SCALE) < 0 || scale.compareTo(MAX_SCALE) > 0) {
            throw new ParameterException(
                    command, "--scale must be from " + MIN_SCALE + " to " + MAX_SCALE + ", not " + scale);
        }
    }

    public static void validateQueries(CommandLine command, List<Integer> numbers) {
        if (numbers.isEmpty()) {
            throw new ParameterException(command, "--queries must name a query");
        }
        for (int number : numbers) {
            if (!TpchQueries.numbers().contains(number)) {
                throw new ParameterException(command, "--queries must be from 1 to 22, not " + number);
            }
        }
    }

    private List<? extends Question> questions(List<Integer> chosen, LoadedTables tables) throws IOException {
        if (!plans.contains(Plans.SQL)) {
            return chosen.stream()
                    .map(number -> TpchQueries.query(number, tables))
                    .toList();
        }
        Sql sql = tables.sqlFor(chosen.stream().map(TpchQueries::sql).toList());
        return chosen.stream()
                .map(number -> new SqlQuery(
                        number,
                        TpchQueries.sql(number),
                        sql::plan,
                        plans.contains(Plans.HAND)
                                ? TpchQueries.query(number, tables).plan()
                                : null))
                .toList();
    }

    private void validate(CommandLine command) {
        validateScale(command, scale);
        validateQueries(command, numbers);
        options.validate(command);
    }
}
