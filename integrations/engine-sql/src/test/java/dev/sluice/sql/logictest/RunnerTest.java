package dev.sluice.sql.logictest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.logictest.Script.Query;
import dev.sluice.sql.logictest.Tally.Finding;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class RunnerTest {
    private static final String PETS = """
            hash-threshold 8

            statement ok
            CREATE TABLE pets(
              legs INTEGER PRIMARY KEY, weight FLOAT, name VARCHAR(9)
            )

            statement ok
            INSERT INTO pets VALUES(4,2.75,'Rex, ''Jr''')

            statement ok
            INSERT INTO pets(name,legs) VALUES('',10)

            statement ok
            CREATE INDEX by_legs ON pets(legs)

            """;

    private static final Runner runner = new Runner();

    @AfterAll
    static void close() throws SQLException {
        runner.close();
    }

    @Test
    void valuesArePrintedSortedAndHashedAsTheFormatSays() throws SQLException {
        Tally tally = run("""
                # Rows sort as text.
                query IRT rowsort
                SELECT * FROM pets
                ----
                10
                NULL
                (empty)
                4
                2.750
                Rex, 'Jr'

                query II valuesort
                SELECT legs, weight FROM pets
                ----
                10
                2
                4
                NULL

                query I nosort ascending
                SELECT legs FROM pets
                ORDER BY legs
                ----
                2 values hashing to 0d32fc4af4fe259e544293aedffaa33f

                query I nosort ascending
                SELECT legs FROM pets ORDER BY -legs DESC
                """);

        assertThat(tally.findings()).isEmpty();
        assertThat(tally.queries()).isEqualTo(4);
    }

    @Test
    void aStatementSeesTheTablesAsTheyWereAtItsTurn() throws SQLException {
        Tally tally = run("""
                statement ok
                INSERT INTO pets SELECT legs + 1, weight, name FROM pets

                statement ok
                DELETE FROM pets WHERE weight > 1

                statement ok
                CREATE VIEW many AS SELECT legs FROM pets

                query I rowsort
                SELECT * FROM many
                ----
                10
                11

                statement ok
                DROP VIEW many

                query I rowsort
                SELECT * FROM many
                """);

        assertThat(tally.count(Verdict.RIGHT)).isOne();
        assertThat(tally.findings()).extracting(Finding::verdict).containsExactly(Verdict.REFUSED);
    }

    @Test
    void onlyRecordsForPostgresqlAreRead() {
        List<Script.Entry> entries = Script.parse("""
                skipif postgresql # a remark
                statement ok
                first

                onlyif mysql
                halt

                skipif mysql
                onlyif postgresql
                statement ok
                second

                halt

                statement ok
                third
                """);

        assertThat(entries).containsExactly(new Script.Statement("second"));
    }

    @Test
    void differencesOfDialectAreCountedByKind() throws SQLException {
        Tally tally = run("""
                query I
                SELECT min(legs / 0) FROM pets
                ----
                NULL

                query I
                SELECT min(legs * 1000000000) / 1000 FROM pets
                ----
                4000000

                query I
                SELECT CAST(16777213 + min(legs) AS REAL) - 16777210 FROM pets
                ----
                7

                query I
                SELECT CAST(max(weight) AS INTEGER) FROM pets
                ----
                2

                query I
                SELECT legs FROM pets ORDER BY weight
                ----
                10
                4
                """);

        assertThat(tally.findings())
                .extracting(Finding::verdict)
                .containsExactly(
                        Verdict.DIVISION_BY_ZERO,
                        Verdict.WIDE_INTEGERS,
                        Verdict.WIDE_REALS,
                        Verdict.TRUNCATING_CASTS,
                        Verdict.NULLS_FIRST);
    }

    @Test
    void anOutcomeThatTheRefereeDoesNotShareIsNotExcused() throws SQLException {
        Query query = new Query(1, "SELECT 6 / 3", new Expected("I", Expected.Sort.NOSORT, List.of("2")));
        try (Referee referee = new Referee()) {
            assertThat(referee.ofAnswer(query, Map.of(), List.of(List.of(3)))).isEqualTo(Verdict.WRONG);
            assertThat(referee.ofError(query, Map.of(), ErrorCode.DIVISION_BY_ZERO))
                    .isEqualTo(Verdict.FAILED);
        }
    }

    private static Tally run(String script) throws SQLException {
        Tally tally = new Tally();
        runner.run("pets", PETS + script, () -> true, tally);
        return tally;
    }
}
