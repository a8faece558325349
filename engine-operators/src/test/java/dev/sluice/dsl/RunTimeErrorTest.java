package dev.sluice.dsl;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lag;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.error.ErrorCode.DIVISION_BY_ZERO;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.junit.jupiter.api.Named.named;

import dev.sluice.expression.Expression;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An error in a running task names the expression and the offending value, whichever step evaluates it. */
class RunTimeErrorTest {
    private static final PlanBuilder STOCK = values(
            RowType.of("id", INTEGER, "qty", INTEGER, "code", VARCHAR),
            List.of(row(1, 5, "12"), row(2, 2_000_000_011, "12x")));
    private static final Expression DOUBLED = col("qty").plus(col("qty"));

    static Stream<Named<PlanBuilder>> stepsThatOverflow() {
        PlanBuilder ids = STOCK.project(col("id").as("other"));
        Join unequal = Join.inner(ids.orderBy(asc("other"))).where(DOUBLED.ne(col("other")));
        return Stream.of(
                named("project", STOCK.project(DOUBLED.as("twice"))),
                named("filter", STOCK.filter(DOUBLED.gt(0))),
                named(
                        "aggregate argument",
                        STOCK.aggregate(List.of("id"), sum(DOUBLED).as("total"))),
                named(
                        "aggregate filter",
                        STOCK.aggregate(List.of(), count().filter(DOUBLED.gt(0)).as("n"))),
                named(
                        "window argument",
                        STOCK.window(List.of(), List.of(asc("id")), lag(DOUBLED).as("before"))),
                named("hash join", STOCK.join(unequal.on("id", "other"))),
                named("merge join", STOCK.orderBy(asc("id")).mergeJoin(unequal.on("id", "other"))),
                named("nested-loop join", STOCK.join(unequal)));
    }

    @ParameterizedTest
    @MethodSource("stepsThatOverflow")
    void anOverflowNamesItsOperands(PlanBuilder plan) {
        assertPlan(plan).fails(NUMERIC_OVERFLOW, "qty + qty", "2000000011");
    }

    @Test
    void aDivisionByZeroNamesItsDividend() {
        assertPlan(STOCK.project(col("qty").dividedBy(col("id").minus(2)).as("share")))
                .fails(DIVISION_BY_ZERO, "qty / (id - ?)", "2000000011");
    }

    @Test
    void aCastNamesTheValueThatDoesNotConvert() {
        Expression narrowed = col("qty").cast(Type.SMALLINT);
        Expression parsed = col("code").cast(INTEGER);

        assertPlan(STOCK.project(narrowed.as("small"))).fails(NUMERIC_OVERFLOW, narrowed.toString(), "2000000011");
        assertPlan(STOCK.project(parsed.as("number"))).fails(INVALID_CAST, parsed.toString(), "12x");
    }

    @Test
    void aFunctionNamesTheArgumentThatItRefuses() {
        assertPlan(STOCK.project(call("sqrt", lit(5).minus(col("qty"))).as("root")))
                .fails(INVALID_ARGUMENT, "sqrt(", "qty", "-2.000000006E9");
    }
}
