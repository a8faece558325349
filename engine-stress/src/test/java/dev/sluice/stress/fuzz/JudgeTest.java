package dev.sluice.stress.fuzz;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.param;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.stress.fuzz.data.Dataset;
import dev.sluice.stress.fuzz.query.Step;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A plan that does not match its SQL stands in for a wrong engine. */
class JudgeTest {
    private static final Execution EXECUTION = new Execution(true, 3, 7, false, Pressure.NONE, 1, Map.of());
    private static final Step NUMBERS = Step.scan(new Dataset(
            "numbers",
            RowType.of("n", Type.INTEGER, "word", Type.VARCHAR),
            IntStream.range(0, 50).mapToObj(n -> List.<Object>of(n, "w" + n)).toList()));

    private final Judge judge = new Judge();

    @AfterEach
    void close() {
        judge.close();
    }

    @Test
    void aWrongAnswerIsShrunkToTheStepRowAndColumnThatShowIt() {
        Step query = NUMBERS.then("gather", PlanBuilder::gather, "SELECT * FROM @0")
                .then("filter", plan -> plan.filter(col("n").ge(17)), "SELECT * FROM @0 WHERE n > 17")
                .then("distinct", PlanBuilder::distinct, "SELECT DISTINCT * FROM @0");

        Judge.Ruling ruling = judge.rule(query, EXECUTION);

        assertThat(ruling.outcome()).isEqualTo(Outcome.DIFFERENT_ROWS);
        assertThat(new Shrinker(judge, EXECUTION, query, ruling).reproduction())
                .contains(
                        "in parallel with 3 drivers, in batches of 7",
                        "(n INTEGER);",
                        "VALUES\n  ('17');",
                        "WHERE n > 17")
                .contains("Sluice:\n  ('17')\n  1 rows", "DuckDB:\n  0 rows")
                .doesNotContain("DISTINCT", "word");
    }

    @Test
    void aRowGivenTwiceIsAFinding() {
        Step query = NUMBERS.then("union", plan -> plan.unionAll(plan.limit(1)), "SELECT * FROM @0");

        assertThat(outcome(query)).isEqualTo(Outcome.DIFFERENT_ROWS);
    }

    @Test
    void onlyARoundedColumnMayDifferAndOnlyInItsLastDigits() {
        assertThat(outcome(constant("about_x", 1 + 1e-12))).isEqualTo(Outcome.SAME_ROWS);
        assertThat(outcome(constant("about_x", 1 + 1e-8))).isEqualTo(Outcome.DIFFERENT_ROWS);
        assertThat(outcome(constant("about_x", Double.NaN))).isEqualTo(Outcome.DIFFERENT_ROWS);
        assertThat(outcome(constant("x", 1 + 1e-12))).isEqualTo(Outcome.DIFFERENT_ROWS);
    }

    @Test
    void anErrorFromOneEngineWithoutAWitnessIsAFinding() {
        assertThat(outcome(quotient(col("n"), "n + 1"))).isEqualTo(Outcome.SLUICE_FAILS);
        assertThat(outcome(quotient(col("n").plus(1), "n"))).isEqualTo(Outcome.DUCKDB_FAILS);
        assertThat(outcome(quotient(col("n"), "n"))).isEqualTo(Outcome.BOTH_FAIL);
    }

    @Test
    void anErrorInAColumnThatNothingReadsIsExcused() {
        assertThat(outcome(quotient(col("n"), "n").select(List.of("n")))).isEqualTo(Outcome.ONLY_DUCKDB_REACHES_ERROR);
    }

    @Test
    void aFailureThatTheDataCannotCauseIsAFindingEvenIfDuckDbFailsToo() {
        assertThat(outcome(quotient(param("missing", Type.INTEGER), "n"))).isEqualTo(Outcome.SLUICE_BROKE);
    }

    private Outcome outcome(Step query) {
        return judge.rule(query, EXECUTION).outcome();
    }

    private static Step constant(String name, double value) {
        return NUMBERS.then("project", plan -> plan.project(lit(value).as(name)), "SELECT 1::DOUBLE FROM @0");
    }

    private static Step quotient(Expression divisor, String divisorSql) {
        return NUMBERS.then(
                "project",
                plan -> plan.project(col("n"), lit(1).dividedBy(divisor).as("q")),
                "SELECT n, 1 / (" + divisorSql + ") AS q FROM @0");
    }
}
