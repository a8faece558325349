package dev.sluice.bench.operators;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.Harness;
import dev.sluice.bench.harness.HarnessOptions;
import dev.sluice.bench.harness.Query;
import dev.sluice.bench.operators.OperatorCases.Case;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code operators} command. */
@Command(
        name = "operators",
        description = "Times one operator at a time on seeded rows, and checks each against DuckDB.",
        sortOptions = false)
public final class OperatorsCommand implements Callable<Integer> {
    private static final int MIN_ROWS = 1000;
    private static final int MAX_ROWS = 100_000_000;

    @Option(names = "--rows", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int rows = 10_000_000;

    @Option(
            names = "--cases",
            split = ",",
            paramLabel = "NAME",
            description = "Cases, or families such as join or group-string. Default: all.")
    List<String> names = List.of();

    @Mixin
    HarnessOptions options = new HarnessOptions(2, 3);

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        CommandLine command = spec.commandLine();
        if (rows < MIN_ROWS || rows > MAX_ROWS) {
            throw new ParameterException(
                    command, "--rows must be from " + MIN_ROWS + " to " + MAX_ROWS + ", not " + rows);
        }
        options.validate(command);
        List<Case> cases = chosen(OperatorCases.all(rows));
        try (LoadedTables tables = new LoadedTables(OperatorData.dataSet(rows), options.source())) {
            List<Query> queries = cases.stream().map(each -> each.query(tables)).toList();
            String title = String.format(Locale.ROOT, "Operators, on %,d rows.", rows);
            return new Harness(options, command.getOut()).run(title, tables, queries) ? 0 : 1;
        }
    }

    private List<Case> chosen(List<Case> all) {
        return names.isEmpty()
                ? all
                : names.stream()
                        .flatMap(name -> named(name, all).stream())
                        .distinct()
                        .toList();
    }

    private List<Case> named(String name, List<Case> all) {
        List<Case> family = all.stream()
                .filter(each -> (each.name() + "-").startsWith(name + "-"))
                .toList();
        if (family.isEmpty()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--cases has no '" + name + "' among "
                            + all.stream().map(Case::name).toList());
        }
        return family;
    }
}
