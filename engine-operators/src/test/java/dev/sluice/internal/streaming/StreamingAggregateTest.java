package dev.sluice.internal.streaming;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.NodeStats;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamingAggregateTest {
    private static final RowType TYPE = RowType.of("a", Type.INTEGER, "b", Type.VARCHAR, "x", Type.INTEGER);
    private static final List<String> KEYS = List.of("a", "b");
    private static final Expression X = col("x");
    private static final PlanBuilder CLUSTERED = values(
            TYPE,
            List.of(
                    row(9, "p", 1),
                    row(9, "p", 2),
                    row(9, "p", 2),
                    row(9, "p", 4),
                    row(9, null, null),
                    row(null, null, 5),
                    row(null, null, 6),
                    row(1, "p", 7)));

    @Test
    void groupsComeInTheOrderOfTheirRows() {
        assertPlan(CLUSTERED.streamingAggregate(
                        KEYS, count(), sum(X).distinct(), max(X).filter(X.lt(6)), Aggregate.call("array_agg", X)))
                .returnsInOrder(
                        row(9, "p", 4, 7, 4, row(1, 2, 2, 4)),
                        row(9, null, 1, null, null, row((Object) null)),
                        row(null, null, 2, 11, 5, row(5, 6)),
                        row(1, "p", 1, 7, null, row(7)));
    }

    @Test
    void rowsSpreadOverDriversStillGiveEachGroupOnce() {
        assertPlan(CLUSTERED.repartition("x").streamingAggregate(List.of("a"), count()))
                .returns(row(9, 5), row(null, 2), row(1, 1));
    }

    @Test
    void noInputGivesARowOnlyWithoutKeys() {
        assertPlan(values(TYPE, List.of()).streamingAggregate(KEYS, count())).returns();
        assertPlan(values(TYPE, List.of()).streamingAggregate(List.of(), count()))
                .returns(row(0));
    }

    @Test
    void memoryDoesNotGrowWithTheGroups() {
        assertThat(peakBytes(20_000)).isEqualTo(peakBytes(2_000));
    }

    private static long peakBytes(int rows) {
        PlanNode plan = values(
                        RowType.of("x", Type.INTEGER),
                        IntStream.range(0, rows).mapToObj(x -> row(x / 2)).toList())
                .streamingAggregate(List.of("x"), count())
                .build();
        try (Engine engine = Engine.create();
                Task task = engine.newTask(
                        plan, TaskOptions.builder().batchRows(100).build())) {
            task.forEach(batch -> assertThat(batch.rowCount()).isLessThanOrEqualTo(100));
            return task.stats().nodes().stream()
                    .filter(node -> node.label().startsWith("StreamingAggregate"))
                    .mapToLong(NodeStats::peakBytes)
                    .max()
                    .orElseThrow();
        }
    }
}
