package dev.sluice.sql.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Random queries against DuckDB. For others, set {@code sluice.fuzz.seed} to the first and {@code sluice.fuzz.queries}. */
class SqlFuzzTest {
    private static final long FIRST_SEED = Long.getLong("sluice.fuzz.seed", 0);
    private static final int QUERIES = Integer.getInteger("sluice.fuzz.queries", 200);
    private static final int QUERIES_PER_DATABASE = 50;
    private static final String SAME = "same rows";

    private final Map<String, Integer> outcomes = new TreeMap<>();
    private final List<String> failures = new ArrayList<>();

    @Test
    void randomQueriesGiveTheRowsThatDuckDbGives() throws SQLException {
        try (Engine engine = Engine.create()) {
            for (long seed = FIRST_SEED; seed < FIRST_SEED + QUERIES; ) {
                try (RandomTables tables = new RandomTables(seed / QUERIES_PER_DATABASE)) {
                    do {
                        outcomes.merge(compare(engine, tables, seed++), 1, Integer::sum);
                    } while (seed % QUERIES_PER_DATABASE != 0 && seed < FIRST_SEED + QUERIES);
                }
            }
        }
        outcomes.forEach((outcome, count) -> System.out.printf("%6d %s%n", count, outcome));

        assertThat(failures).isEmpty();
        assertThat(outcomes.getOrDefault(SAME, 0)).isGreaterThanOrEqualTo(QUERIES * 3 / 4);
    }

    private String compare(Engine engine, RandomTables tables, long seed) {
        RandomQuery query = new RandomQuery(seed);
        String what = "seed %d%n%s%n%s%n".formatted(seed, tables, query.text());
        List<String> actual;
        try {
            actual = tables.inSluice(engine, query.text());
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.UNSUPPORTED_SQL) {
                return String.valueOf(e.getMessage());
            }
            // Which rows reach a subquery depends on the plan.
            return e.code() == ErrorCode.TOO_MANY_ROWS && query.mayHaveTooManyRows()
                    ? "too many rows in a scalar subquery"
                    : fail(what + e);
        }
        try {
            List<String> expected = tables.inDuckDb(query.textForDuckDb(), true);
            if (actual.equals(expected)) {
                return SAME;
            }
            return actual.equals(tables.inDuckDb(query.textForDuckDb(), false))
                    ? "same rows as DuckDB without its optimizer"
                    : fail(what + "gave " + actual + " and not " + expected);
        } catch (SQLException e) {
            return "answered, but not by DuckDB";
        }
    }

    private String fail(String report) {
        failures.add(report + "\n");
        return "failed";
    }
}
