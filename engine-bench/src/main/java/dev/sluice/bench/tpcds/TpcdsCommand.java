package dev.sluice.bench.tpcds;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.Harness;
import dev.sluice.bench.harness.HarnessOptions;
import dev.sluice.bench.harness.SqlQuery;
import dev.sluice.bench.tpch.TpchCommand;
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

/** The {@code tpcds} command. */
@Command(
        name = "tpcds",
        description = "Times SQL texts derived from TPC-DS, and checks them against DuckDB.",
        sortOptions = false)
public final class TpcdsCommand implements Callable<Integer> {
    @Option(names = "--scale", paramLabel = "FACTOR", description = "1 is about 1 GB. Default: ${DEFAULT-VALUE}.")
    BigDecimal scale = BigDecimal.ONE;

    @Option(
            names = "--queries",
            split = ",",
            paramLabel = "N",
            description = "Such as 3,14a; 14 means both 14a and 14b. Default: all 103.")
    List<String> wanted = TpcdsQueries.names();

    @Mixin
    HarnessOptions options = new HarnessOptions(2, 3);

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        CommandLine command = spec.commandLine();
        TpchCommand.validateScale(command, scale);
        options.validate(command);
        List<String> names = wanted.stream()
                .flatMap(name -> texts(command, name).stream())
                .distinct()
                .toList();
        if (names.isEmpty()) {
            throw new ParameterException(command, "--queries must name a query");
        }
        try (LoadedTables tables = new LoadedTables(TpcdsGenerator.dataSet(scale), options.source())) {
            Sql sql = tables.sqlFor(names.stream().map(TpcdsQueries::sql).toList());
            List<SqlQuery> queries = names.stream()
                    .map(name -> new SqlQuery(name, TpcdsQueries.sql(name), sql::plan, null))
                    .toList();
            String title = "Scale " + scale.toPlainString()
                    + ". These figures are derived from TPC-DS and are not comparable to its published results.";
            return new Harness(options, command.getOut()).run(title, tables, queries) ? 0 : 1;
        }
    }

    private static List<String> texts(CommandLine command, String query) {
        List<String> names = TpcdsQueries.names().stream()
                .filter(List.of(query, query + "a", query + "b")::contains)
                .toList();
        if (names.isEmpty()) {
            throw new ParameterException(command, "--queries must be from 1 to 99, or such as 14a, not " + query);
        }
        return names;
    }
}
