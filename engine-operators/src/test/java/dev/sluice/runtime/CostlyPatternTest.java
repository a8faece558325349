package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.not;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One search for a pattern can outlast any time slice, so it looks for a cancel by itself. */
class CostlyPatternTest {
    private static final PlanBuilder ONE_TEXT = values(RowType.of("text", VARCHAR), List.of(row("a".repeat(5_000))));

    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private Task task;

    static Stream<Expression> patternsThatNearlyMatch() {
        return Stream.of(
                call("regexp_like", col("text"), "(a|aa){50}b"),
                col("text").like("%" + "a".repeat(500) + "ba%"),
                col("text").like("%" + "a_".repeat(200) + "b%"),
                col("text").ilike("%" + "A_".repeat(200) + "B%"));
    }

    /** The cancel comes inside the filter's call, just before the search begins. */
    @ParameterizedTest
    @MethodSource("patternsThatNearlyMatch")
    void aCancelStopsASearchInTheMiddleOfOneValue(Expression matches) {
        AtomicInteger searchesEnded = new AtomicInteger();
        Expression search = not(matches).and(running(searchesEnded::incrementAndGet));
        runFilter(search);
        assertThat(searchesEnded.getAndSet(0)).isOne();

        runFilter(running(() -> task.cancel()).and(search));

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(searchesEnded).hasValue(0);
        assertThat(engine.usedBytes()).isZero();
    }

    /** A condition that holds, and runs the action for each row that reaches it. */
    private static Expression running(Runnable action) {
        return ScalarFunction.of("running", VARCHAR, BOOLEAN, (String text) -> {
                    action.run();
                    return true;
                })
                .nondeterministic()
                .call(col("text"));
    }

    private void runFilter(Expression condition) {
        try (Task started = engine.newTask(ONE_TEXT.filter(condition))) {
            task = started;
            started.start(1);
            engine.runUntilIdle();
        }
    }
}
