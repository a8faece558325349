package dev.sluice.sql.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.CalcitePlans;
import dev.sluice.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelRoot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the queries of the data files, which hold one a line. */
final class ConstructsTest {
    private static final Shop SHOP = new Shop();
    private static final HostCalcite CALCITE = new HostCalcite(SHOP);

    private static final Sql SQL = Sql.builder()
            .table("sales", SHOP.sales)
            .table("stores", SHOP.stores)
            .build();

    private interface Check {
        void run(String query, String expected) throws Exception;
    }

    @AfterAll
    static void close() throws Exception {
        SHOP.close();
    }

    @TestFactory
    Stream<DynamicTest> aHostsPlanAnswersAsDuckDbDoesBeforeAndAfterItsOwnRules() throws IOException {
        Check check = (query, unused) -> {
            RelRoot root = CALCITE.convert(query);
            assertLikeDuckDb(query, CalcitePlans.toPlan(root));
            assertLikeDuckDb(query, CalcitePlans.toPlan(CALCITE.optimize(root)));
        };
        return Stream.concat(cases("like-duckdb.txt", check), cases("calcite-dialect.txt", check));
    }

    @TestFactory
    Stream<DynamicTest> ourOwnFrontEndAnswersAsDuckDbDoes() throws IOException {
        return cases("like-duckdb.txt", (query, unused) -> assertLikeDuckDb(query, SQL.plan(query)));
    }

    @TestFactory
    Stream<DynamicTest> aCorrelationFindsItsOuterRow() throws IOException {
        return cases("correlations.txt", (query, unused) -> assertLikeDuckDb(query, SQL.plan(query)));
    }

    @TestFactory
    Stream<DynamicTest> aHostsPlanGivesTheKnownRows() throws IOException {
        return cases(
                "known-rows.txt",
                (query, expected) -> assertThat(SHOP.rows(CalcitePlans.toPlan(CALCITE.convert(query))))
                        .as(query)
                        .containsExactly(expected.split("; ")));
    }

    @TestFactory
    Stream<DynamicTest> whatCannotRunIsRefusedWithACodeAndAName() throws IOException {
        return cases("refused.txt", (query, expected) -> {
            RelRoot root = CALCITE.convert(query);
            assertThatThrownBy(() -> SHOP.rows(CalcitePlans.toPlan(root)), "%s", query)
                    .isInstanceOf(SluiceException.class)
                    .hasMessageContaining(expected);
        });
    }

    private static void assertLikeDuckDb(String query, PlanNode plan) throws Exception {
        List<String> expected = SHOP.rowsInDuckDb(query);
        if (query.matches(".*ORDER BY [^()]*")) {
            assertThat(SHOP.rows(plan)).as(query).containsExactlyElementsOf(expected);
        } else {
            assertThat(SHOP.rows(plan)).as(query).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private static Stream<DynamicTest> cases(String file, Check check) throws IOException {
        try (InputStream text = requireNonNull(ConstructsTest.class.getResourceAsStream(file))) {
            return new String(text.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(line -> line.split(" => "))
                    .map(parts -> dynamicTest(parts[0], () -> check.run(parts[0], parts[parts.length - 1])));
        }
    }
}
