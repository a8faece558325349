package dev.sluice.internal.aggregate;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.internal.vector.Block;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MergingTest {
    private static final RowType TYPE = RowType.of("x", Type.INTEGER, "id", Type.INTEGER);

    private static PlanBuilder cycling(int keys, int rows) {
        return values(
                TYPE,
                IntStream.range(0, rows).mapToObj(id -> row(id % keys, id)).toList());
    }

    /** Passes rows on, but on the first of several drivers wants none. */
    private record QuitOnOneDriver(PlanNode source) implements PlanNode {
        @Override
        public RowType outputType() {
            return source.outputType();
        }

        @Override
        public List<PlanNode> sources() {
            return List.of(source);
        }

        @Override
        public String label() {
            return "Quit";
        }

        @Override
        public Pipeline addTo(PipelineBuilder builder) {
            return builder.compile(source).add("Quit", operatorContext -> new BlockOperator(operatorContext) {
                @Override
                protected Block nextOutput() {
                    return input() == null ? null : takeInput();
                }

                @Override
                public boolean isFinished() {
                    return inputEnded() || (context.driverIndex() == 0 && context.driverCount() > 1);
                }

                @Override
                protected void release() {}
            });
        }
    }

    @Test
    void aPartitionOfNestedKeysThatIsSplitAgainLeavesNothing() {
        List<List<Object>> rows =
                IntStream.range(0, 600).mapToObj(id -> row(List.of(id, 1))).toList();
        PlanBuilder groups =
                values(RowType.of("k", Type.list(Type.INTEGER)), rows).aggregate(List.of("k"), count().as("n"));
        PlanNode shrunk = ((AggregateNode) groups.build()).with(new Thresholds(2, 1 << 20, 1));

        EveryMode.of(shrunk)
                .onLargeInput()
                .withOptions(options -> options.batchRows(4))
                .eachRun(run -> {
                    assertThat(run.rowsOrThrow()).hasSize(600);
                    assertThat(run.stats().toString()).contains("partitionsSplit");
                });
    }

    @Test
    void aDriverThatWantsNoOutputStillGivesItsInputToTheOthers() {
        assertPlan(cycling(2, 40)
                        .repartition("id")
                        .aggregate(List.of("x"), count())
                        .then(QuitOnOneDriver::new))
                .returns(row(0, 20), row(1, 20));
    }

    @Test
    void fullTablesAreFlushedBypassedCompactedAndSplit() {
        Aggregate[] aggregates = {count(), Aggregate.call("median", col("id"))};
        assertThat(counters(cycling(20, 600).aggregate(List.of("x"), aggregates), 20, 30))
                .containsKeys("tablesFlushed", "rowsBypassed", "rowsCompactedAway");
        assertThat(counters(cycling(3, 300).aggregate(List.of("x"), aggregates), 3, 100))
                .containsOnlyKeys("rowsGroupedDirectly");
        assertThat(counters(cycling(900, 1800).aggregate(List.of("x"), aggregates), 900, 2))
                .containsKey("partitionsSplit");
    }

    /** The counters above zero, once the answer is seen to be right. */
    private static Map<String, Long> counters(PlanBuilder plan, int groups, int size) {
        PlanNode shrunk = ((AggregateNode) plan.build()).with(new Thresholds(8, 1 << 20, 2));
        try (Engine engine = Engine.create();
                Task task = engine.newTask(
                        shrunk, TaskOptions.builder().batchRows(10).build())) {
            assertThat(new HashSet<>(task.toRows()))
                    .isEqualTo(IntStream.range(0, groups)
                            .mapToObj(x -> row(x, (long) size, x + groups * (size - 1) / 2.0))
                            .collect(Collectors.toSet()));
            return task.stats().nodes().stream()
                    .flatMap(node -> node.counters().entrySet().stream())
                    .filter(counter -> counter.getValue() > 0)
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
        }
    }
}
