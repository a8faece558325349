package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.ScalarFunction;
import java.io.IOException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SqlErrorsTest {
    private static final Sales SALES = new Sales();

    @AfterAll
    static void close() {
        SALES.close();
    }

    @TestFactory
    Stream<DynamicTest> aBadQueryIsRefusedWithItsPlaceAndCause() throws IOException {
        return Stream.of(Sales.resource("errors.txt").split("\\R\\R", -1))
                .map(block -> block.lines().toList())
                .map(lines -> dynamicTest(
                        lines.get(0), () -> assertThat(errorOf(lines.get(0))).hasMessage(lines.get(1))));
    }

    @Test
    void linesAreCountedAndATabIsOneColumn() {
        assertThat(errorOf("SELECT id, -- why\r\n  INTERVAL '1 day 2 hours',\n\tnope FROM sales"))
                .hasMessageContaining("line 3, column 2: no column \"nope\"");
    }

    @Test
    void emptyTextIsASyntaxError() {
        assertThat(errorOf("")).hasMessage("INVALID_SQL: line 1, column 1: syntax error: the query ends too soon");
    }

    @Test
    void theFormForLogsOfASyntaxErrorQuotesNoValue() {
        SluiceException error = errorOf("SELECT id FROM 'secret'");

        assertThat(error).hasMessageContaining("secret");
        assertThat(error.safeMessage()).contains("column 16").doesNotContain("secret");
    }

    @Test
    void textPastALimitIsRefusedByThatLimit() {
        assertOverLimit("SELECT 1" + " ".repeat(1_000_000), "1000000 characters");
        assertOverLimit("SELECT " + "(".repeat(101) + "1" + ")".repeat(101), "100 deep");
        assertOverLimit("SELECT 1" + " + 1".repeat(10_001), "10000 operators");
        assertOverLimit("SELECT 1" + " + 1".repeat(257), "256 deep");
        assertOverLimit("SELECT 1" + "::int".repeat(9_000), "100 deep");
        assertOverLimit("SELECT " + "(".repeat(30) + "true" + " BETWEEN true AND true)".repeat(30), "200000 calls");
    }

    @Test
    void aStackThatIsTooSmallIsALimitAndNoError() throws Exception {
        FutureTask<SluiceException> planning =
                new FutureTask<>(() -> errorOf("SELECT " + "NOT ".repeat(9_000) + "true"));
        new Thread(null, planning, "small stack", 256 * 1024).start();

        assertThat(planning.get().code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void queriesWithinTheLimitsRun() {
        assertThat(SALES.rows("SELECT 0" + " + 1".repeat(250))).containsExactly("250");
        assertThat(SALES.rows("SELECT 1" + "::int".repeat(100))).containsExactly("1");
        assertThat(SALES.rows("SELECT " + "abs(".repeat(100) + "1" + ")".repeat(100)))
                .containsExactly("1");
        assertThat(SALES.rows("SELECT id FROM sales WHERE id = 2" + " OR id = 0".repeat(1_000)))
                .containsExactly("2");
        assertThat(SALES.rows("SELECT id FROM sales WHERE id IN (3" + ", -7".repeat(11_000) + ")"))
                .containsExactly("3");
    }

    @Test
    void namesThatDifferOnlyInCaseAreRefused() {
        assertThatThrownBy(() -> Sql.builder().table("t", SALES.table).table("T", SALES.table))
                .hasMessage("INVALID_ARGUMENT: two tables are named \"T\"");
        assertThatThrownBy(() -> Sql.builder()
                        .function(ScalarFunction.ofLong("f", x -> x))
                        .function(ScalarFunction.ofLong("F", x -> x))
                        .build())
                .hasMessage("INVALID_ARGUMENT: two functions are named \"F\"");
    }

    private static void assertOverLimit(String query, String limit) {
        assertThat(errorOf(query)).hasMessageStartingWith("LIMIT_EXCEEDED").hasMessageContaining(limit);
    }

    private static SluiceException errorOf(String query) {
        return catchThrowableOfType(SluiceException.class, () -> SALES.sql.plan(query));
    }
}
