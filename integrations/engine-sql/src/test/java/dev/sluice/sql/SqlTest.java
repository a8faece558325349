package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.expression.UserAggregate;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class SqlTest {
    private static final Sales SALES = new Sales();

    @AfterAll
    static void close() {
        SALES.close();
    }

    @Test
    void columnsKeepTheirTablesSpellingAndUnnamedOnesAreNamedAfterTheirCall() {
        PlanNode plan = SALES.sql.plan(
                "SELECT REGION, S.Qty, count(*), SUM(id), sum(qty), 1 + 1, id::text, qty AS Total, region FROM Sales s GROUP BY region, qty, id");

        assertThat(plan.outputType().names())
                .containsExactly("region", "qty", "count", "sum", "sum_2", "?column?", "id", "Total", "region_2");
    }

    @Test
    void resultsHaveTheEnginesTypes() {
        PlanNode plan = SALES.sql.plan("""
                SELECT sum(id), sum(qty), avg(id), min(price * price), min(price / 2), rank() OVER (),
                       min(sold + INTERVAL '1 day'), min(sold - sold), min(sold + 1), 'a'
                FROM sales""");

        assertThat(plan.outputType().types())
                .containsExactly(
                        Type.BIGINT,
                        Type.decimal(38, 0),
                        Type.DOUBLE,
                        Type.decimal(20, 4),
                        Type.decimal(18, 10),
                        Type.BIGINT,
                        Type.TIMESTAMP,
                        Type.INTEGER,
                        Type.DATE,
                        Type.VARCHAR);
    }

    @Test
    void aComparisonCastsNoColumn() {
        PlanNode plan = SALES.sql.plan(
                "SELECT id FROM sales WHERE qty > 1.5 AND price < 7 AND id IN (1, 3000000000) AND sold > '2024-01-01'");

        assertThat(labels(plan)).contains("qty >").doesNotContainIgnoringCase("cast");
    }

    @Test
    void aPlanRunsAgainWithOtherParameters() {
        PlanNode plan = SALES.sql.plan("SELECT id FROM sales WHERE qty > ? AND region = ? ORDER BY id");

        assertThat(SALES.rows(plan, 0, 1, "east")).containsExactly("1", "3");
        assertThat(SALES.rows(plan, 2, 10L, "West")).containsExactly("2");
        assertThat(SALES.rows(plan, 0, 1, "east' OR '' = '")).isEmpty();
    }

    @Test
    void aNumberedParameterMayRepeatAndComeInAnyOrder() {
        PlanNode plan = SALES.sql.plan("SELECT id + $2 FROM sales WHERE $1 IS NULL OR sold = $1 ORDER BY 1");

        assertThat(SALES.rows(plan, 0, LocalDate.of(2024, 2, 29), 10)).containsExactly("12");
        assertThat(SALES.rows(plan, 0, null, 0)).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aParameterTakesItsTypeFromACastOrAFunctionOrItsPlace() {
        assertThat(SALES.rows(
                        "SELECT $1::date + 1, upper($2), substring('abc', $3), sqrt($4) WHERE $5",
                        LocalDate.of(2024, 1, 1),
                        "x",
                        2,
                        2.25,
                        true))
                .containsExactly("2024-01-02|X|bc|1.5");
        assertThat(SALES.rows("SELECT sum(qty * ?) FROM sales WHERE id IN (?, ?) AND region LIKE ?", 2, 1, 2, "e%"))
                .containsExactly("10");
    }

    @Test
    void aParameterIsNeverRoundedToTheColumnBesideIt() {
        assertThatThrownBy(() -> SALES.rows("SELECT id FROM sales WHERE price = ?", new BigDecimal("10.499")))
                .isInstanceOf(SluiceException.class);
        assertThat(SALES.rows("SELECT id FROM sales WHERE price < ?::numeric(9, 3)", new BigDecimal("0.994")))
                .containsExactly("2");
    }

    @Test
    void aUsersFunctionsAreCalledByNameAndHideTheEngines() {
        Sql sql = Sql.builder()
                .table("sales", SALES.table)
                .function(ScalarFunction.ofLong("Twice", x -> 2 * x))
                .function(ScalarFunction.ofLong("abs", x -> 7))
                .aggregate(new Product())
                .build();

        assertThat(SALES.rows(
                        sql.plan("SELECT product(twice(id)), max(abs(id)), twice(NULL), twice('4') FROM sales"), 2))
                .containsExactly("384|7|NULL|8");
        assertThat(SALES.rows(sql.plan("SELECT product(id) OVER (ORDER BY id) FROM sales ORDER BY 1"), 0))
                .containsExactly("1", "2", "6", "24");
        assertThatThrownBy(() -> sql.plan("SELECT twise(1)")).hasMessageEndingWith("Did you mean \"twice\"?");
    }

    @Test
    void manyThreadsPlanAtOnce() {
        List<String> rows = IntStream.range(0, 40)
                .parallel()
                .mapToObj(i -> SALES.sql.plan("SELECT max(id) + " + i + " FROM sales WHERE lower(region) = $1"))
                .toList()
                .stream()
                .flatMap(plan -> SALES.rows(plan, 0, "east").stream())
                .toList();

        assertThat(rows)
                .isEqualTo(IntStream.range(3, 43).mapToObj(Integer::toString).toList());
    }

    private static String labels(PlanNode node) {
        return node.label() + node.sources().stream().map(SqlTest::labels).collect(Collectors.joining());
    }

    private static final class Product implements UserAggregate<long[]> {
        @Override
        public String name() {
            return "product";
        }

        @Override
        public List<Type> argumentTypes() {
            return List.of(Type.BIGINT);
        }

        @Override
        public Type intermediateType() {
            return Type.BIGINT;
        }

        @Override
        public Type resultType() {
            return Type.BIGINT;
        }

        @Override
        public long[] newState() {
            return new long[] {1};
        }

        @Override
        public void add(long[] state, List<Object> arguments) {
            merge(state, arguments.get(0));
        }

        @Override
        public Object intermediate(long[] state) {
            return state[0];
        }

        @Override
        public void merge(long[] state, Object intermediate) {
            state[0] *= (Long) intermediate;
        }

        @Override
        public Object result(long[] state) {
            return state[0];
        }

        @Override
        public long bytes(long[] state) {
            return Long.BYTES;
        }
    }
}
