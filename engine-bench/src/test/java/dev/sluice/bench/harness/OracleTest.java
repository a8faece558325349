package dev.sluice.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OracleTest {
    @AutoClose
    private final DuckDb peer = DuckDb.inMemory();

    OracleTest() throws SQLException {}

    @Test
    void rowsThatTieOnAKeyThatIsNoColumnMayComeInAnyOrderAndBeCutAnywhere() throws SQLException {
        ExpectedResult expected = answer("SELECT n FROM range(9) t(n) ORDER BY n / 3 -- thirds\nLIMIT 4;");

        assertThat(expected.difference(rows(2, 0, 1, 5))).isEmpty();
        assertThat(expected.difference(rows(0, 1, 3, 2))).isPresent();
        assertThat(expected.difference(rows(0, 1, 2, 6))).isPresent();
        assertThat(expected.difference(rows(0, 1, 1, 3))).isPresent();
    }

    @Test
    void aTieMayReachFarPastTheLimit() throws SQLException {
        ExpectedResult expected = answer("SELECT n FROM range(3000) t(n) ORDER BY n / 2000 LIMIT 1");

        assertThat(expected.difference(rows(1999))).isEmpty();
        assertThat(expected.difference(rows(2000))).isPresent();
    }

    @Test
    void onlyTheOutermostOrderCounts() throws SQLException {
        ExpectedResult expected = answer("SELECT rank() OVER (ORDER BY n) FROM range(2) t(n) WHERE 'ORDER BY' <> ')'");

        assertThat(expected.difference(rows(2, 1))).isEmpty();
    }

    @Test
    void nullIsTheLargestValue() throws SQLException {
        ExpectedResult expected = answer("SELECT nullif(n, 1) FROM range(3) t(n) ORDER BY 1 DESC");

        assertThat(expected.difference(rows(null, 2, 0))).isEmpty();
        assertThat(expected.difference(rows(2, 0, null))).isPresent();
    }

    private ExpectedResult answer(String sql) throws SQLException {
        return new Oracle(peer, 60)
                .answer(new SqlQuery(
                        "test",
                        sql,
                        text -> {
                            throw new AssertionError("the peer needs no plan");
                        },
                        null));
    }

    private static List<List<Object>> rows(Integer... values) {
        return Stream.of(values).map(value -> Arrays.<Object>asList(value)).toList();
    }
}
