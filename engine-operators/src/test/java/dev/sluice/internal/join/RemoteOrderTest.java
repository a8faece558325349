package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.internal.join.ListedTable.multiples;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.internal.join.JoinSpillTest.Spilling;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A join of a table that is in order, whose rows another task merges. The join spills if it may. */
class RemoteOrderTest {
    private static final List<Long> KEYS = LongStream.range(0, 40).boxed().toList();

    private final PlanBuilder join =
            multiples("k", 40, 1).scan().join(multiples("k", 40, 1).scan(), "k", "k");

    private record Outcome(List<Long> keys, boolean spilled) {}

    @Test
    void aLocalMergeBeforeTheOutputKeepsTheJoinInMemoryAndItsRowsInOrder() {
        assertThat(mergeRemotely(join.localMerge(asc("k")))).isEqualTo(new Outcome(KEYS, false));
    }

    @Test
    void aSortBeforeTheOutputLetsTheJoinSpill() {
        assertThat(mergeRemotely(join.orderBy(asc("k")))).isEqualTo(new Outcome(KEYS, true));
    }

    @Test
    void anOutputAloneAsksForNoOrder() {
        Outcome outcome = mergeRemotely(join);

        assertThat(outcome.spilled).isTrue();
        assertThat(outcome.keys).containsExactlyInAnyOrderElementsOf(KEYS);
    }

    private static Outcome mergeRemotely(PlanBuilder rows) {
        OutputBuffers buffers = OutputBuffers.create();
        PlanFragment producing = PlanFragment.of(rows.partitionedOutput(1).build());
        PlanBuilder merging = PlanBuilder.mergeExchange(RowType.of("k", Type.BIGINT), "in", asc("k"));
        TaskOptions spilling = TaskOptions.builder()
                .attribute(TaskHooks.class, new Spilling(1, chance -> true))
                .build();
        try (Engine engine = Engine.create();
                Task producer = buffers.newTask(engine, "p", producing, spilling);
                Task consumer = engine.newTask(merging.build())) {
            producer.start(1);
            consumer.addSplit("in", RemoteSplit.of(buffers, "p", 0));
            consumer.noMoreSplits("in");
            List<Long> keys =
                    consumer.toRows().stream().map(row -> (Long) row.get(0)).toList();
            producer.completion().join();
            return new Outcome(keys, JoinSpillTest.count(producer.stats(), "spillTables") > 0);
        }
    }
}
