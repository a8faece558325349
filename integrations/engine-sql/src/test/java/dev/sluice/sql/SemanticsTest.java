package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The corners of SQL's meaning where engines go wrong: nulls, NaN, overflow, empty inputs and Unicode. */
class SemanticsTest {
    private static final Sales SALES = new Sales();
    private static final Map<String, ErrorCode> CODES = Map.of(
            "numeric field overflow", ErrorCode.NUMERIC_OVERFLOW,
            "integer out of range", ErrorCode.NUMERIC_OVERFLOW,
            "bigint out of range", ErrorCode.NUMERIC_OVERFLOW,
            "division by zero", ErrorCode.DIVISION_BY_ZERO,
            "more than one row returned by a subquery used as an expression", ErrorCode.TOO_MANY_ROWS);

    record Case(
            String name,
            String sql,
            List<List<String>> rows,
            @Nullable String error) {}

    @AfterAll
    static void close() {
        SALES.close();
    }

    @TestFactory
    Stream<DynamicTest> eachCaseHoldsSeriallyAndWithSeveralDrivers() throws IOException {
        List<Case> cases = new ObjectMapper()
                .readerFor(Case.class)
                .<Case>readValues(Sales.resource("semantics.jsonl"))
                .readAll();
        assertThat(cases).hasSize(42);
        return cases.stream()
                .map(each -> dynamicTest(each.name(), () -> {
                    PlanNode plan = SALES.sql.plan(each.sql());
                    check(each, plan, 0);
                    check(each, plan, 4);
                }));
    }

    private static void check(Case each, PlanNode plan, int drivers) {
        if (each.error() == null) {
            assertThat(SALES.rows(plan, drivers))
                    .isEqualTo(each.rows().stream()
                            .map(row -> String.join("|", row))
                            .toList());
        } else {
            assertThatThrownBy(() -> SALES.rows(plan, drivers))
                    .isInstanceOfSatisfying(
                            SluiceException.class,
                            error -> assertThat(error.code()).isEqualTo(CODES.get(each.error())));
        }
    }
}
