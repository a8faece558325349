package dev.sluice.sql.internal.optimize;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.connector.Table;
import dev.sluice.connector.TableStatistics;
import dev.sluice.error.SluiceException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** A table's statistics, not trusted: whatever goes wrong in them is an error that names the table. One thread. */
final class CheckedStatistics implements TableStatistics {
    private final Table table;
    private final TableStatistics given;

    CheckedStatistics(Table table) {
        this.table = table;
        this.given = ask(table, "statistics", table::statistics);
    }

    @Override
    public OptionalLong rowCount() {
        return ask(table, "rowCount", given::rowCount);
    }

    @Override
    public OptionalLong distinctCount(String column) {
        return ask(table, "distinctCount", () -> given.distinctCount(column));
    }

    @Override
    public Optional<Object> min(String column) {
        return ask(table, "min", () -> given.min(column));
    }

    @Override
    public Optional<Object> max(String column) {
        return ask(table, "max", () -> given.max(column));
    }

    private static <T> T ask(Table table, String method, Supplier<T> question) {
        try {
            return Objects.requireNonNull(question.get(), () -> method + " returned null");
        } catch (SluiceException e) {
            throw e;
        } catch (Exception e) { // Checked ones too, which code in Scala or Kotlin throws undeclared.
            throw new SluiceException(SOURCE_FAILED, "the statistics of table " + table.name() + " failed", e);
        }
    }
}
