package dev.sluice.expression;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.FUNCTION_FAILED;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.batch.Column;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ScalarFunctionTest {
    private static final PlanBuilder INPUT = PlanBuilder.values(
            RowType.of("s", VARCHAR, "n", INTEGER), List.of(row("é", 2), row(null, null), row("b", 1)));

    @Test
    void lambdasSkipNullsAndAreToldApartWhateverTheirNames() {
        ScalarFunction repeat = ScalarFunction.of("f", VARCHAR, INTEGER, VARCHAR, String::repeat);
        ScalarFunction tenth = ScalarFunction.ofLong("f", n -> 10 / n);
        ScalarFunction square = ScalarFunction.ofLong("f", n -> n * n);
        ScalarFunction power = ScalarFunction.ofDoubles("power", Math::pow);
        assertPlan(INPUT.project(
                        repeat.call(col("s"), col("n")),
                        tenth.call(col("n")).as("a"),
                        square.call(col("n")).as("b"),
                        power.call(3, col("n"))))
                .returns(row("éé", 5, 4, 9.0), row(null, null, null, null), row("b", 10, 1, 3.0));
    }

    @Test
    void aBatchFunctionSeesItsTaskAndMayReturnAnArgument() {
        ScalarFunction user = ScalarFunction.ofBatch(
                "user",
                List.of(VARCHAR),
                VARCHAR,
                input -> Column.constant(
                        input.memory(), VARCHAR, input.task().attribute(String.class), input.rowCount()));
        ScalarFunction same = ScalarFunction.ofBatch("same", List.of(VARCHAR), VARCHAR, input -> input.argument(0));
        assertPlan(INPUT.project(user.call(col("s")), same.call(col("s"))))
                .withOptions(options -> options.attribute(String.class, "ann"))
                .returns(row("ann", "é"), row("ann", null), row("ann", "b"));
    }

    @Test
    void aNondeterministicFunctionIsNeitherFoldedNorShared() {
        AtomicLong counter = new AtomicLong();
        Expression next = ScalarFunction.ofLong("next", counter::addAndGet)
                .nondeterministic()
                .call(1);
        assertPlan(INPUT.project(next.as("a"), next.as("b")))
                .satisfies(rows -> assertThat(rows.stream().flatMap(List::stream))
                        .hasSize(6)
                        .doesNotHaveDuplicates());
    }

    @Test
    void aFailureNamesTheFunction() {
        ScalarFunction parse = ScalarFunction.of("parse", VARCHAR, INTEGER, (String text) -> Integer.valueOf(text));
        ScalarFunction wrong = ScalarFunction.ofBatch("wrong", List.of(VARCHAR), INTEGER, input -> input.argument(0));
        assertPlan(INPUT.project(parse.call(call("upper", col("s")))))
                .fails(FUNCTION_FAILED, "function parse", "NumberFormatException");
        assertPlan(INPUT.project(wrong.call(col("s")))).fails(FUNCTION_FAILED, "function wrong", "VARCHAR");
        assertThatThrownBy(() -> INPUT.project(parse.call(col("n"))))
                .hasMessageContaining("parse does not take (INTEGER)");
    }
}
