package dev.sluice.internal.loop;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.task.EngineState;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** When loops are compiled, and who shares them. */
class CompilingTest {
    private static final MemoryTable SHORT = ones(4096);
    private static final MemoryTable LONG = ones(LoopRunner.ROWS_BEFORE_COMPILING + 8192);

    private final Queue<Runnable> background = new ArrayDeque<>();

    @AfterAll
    static void close() {
        SHORT.close();
        LONG.close();
    }

    @Test
    void aShortQueryNeverStartsTheCompiler() {
        try (Engine engine = eager(Engine.builder().blockingExecutor(background::add))) {
            assertThat(rowsInLoops(engine, SHORT, 3)).isZero();
            assertThat(background).isEmpty();
        }
    }

    @Test
    void aNewEngineDoesMoreThanOneQueryOfMiddlingLengthBeforeItLoadsTheCompiler() {
        try (Engine engine = Engine.builder().blockingExecutor(background::add).build()) {
            assertThat(rowsInLoops(engine, LONG, 3)).isZero();
            assertThat(background).isEmpty();
        }
    }

    @Test
    void aLongQueryDoesNotWaitForItsLoopWhichThenServesOtherLiteralsInTheSameEngine() {
        try (Engine engine = eager(Engine.builder().blockingExecutor(background::add));
                Engine other = Engine.create()) {
            assertThat(rowsInLoops(engine, LONG, 3)).isZero();
            assertThat(background).hasSize(1);

            background.remove().run();

            assertThat(rowsInLoops(engine, SHORT, 5)).isEqualTo(SHORT.rowCount());
            assertThat(rowsInLoops(other, SHORT, 5)).isZero();
        }
    }

    @Test
    void aClosedEngineKeepsNoLoops() {
        EngineState state;
        LoopCache cache;
        try (Engine engine = Engine.create()) {
            state = stateOf(engine);
            cache = state.get(LoopCache.class, () -> new LoopCache(1, 0));
            assertThat(stateOf(engine).get(LoopCache.class, () -> new LoopCache(1, 0)))
                    .isSameAs(cache);
        }
        assertThat(state.get(LoopCache.class, () -> new LoopCache(1, 0))).isNotSameAs(cache);
    }

    @Test
    void anExecutorThatRefusesLeavesTheGeneralPath() {
        Engine.Builder refusing = Engine.builder().blockingExecutor(job -> {
            throw new RejectedExecutionException();
        });
        try (Engine engine = eager(refusing)) {
            assertThat(rowsInLoops(engine, LONG, 3)).isZero();
        }
    }

    @Test
    void aShapeThatDoesNotCompileIsTriedOnceAndHoldsUpNoOther() {
        LoopCache cache = new LoopCache(2, 0);
        Program program = new Program();
        program.total(Operation.ADD, program.apply(Operation.STORE_LONG, program.constant(1)));
        Shape broken = program.shape(List.of(), false);
        cache.compileLater(broken, Runnable::run);
        cache.compileLater(broken, background::add);
        cache.compileLater(summing(1), Runnable::run);

        assertThat(background).isEmpty();
        assertThat(cache.find(broken)).isNull();
        assertThat(cache.find(summing(1))).isNotNull();
    }

    @Test
    void aFullCacheForgetsTheLoopThatWasUsedLongestAgo() {
        LoopCache cache = new LoopCache(2, 0);
        List.of(1, 2, 1, 3).forEach(constant -> cache.compileNow(summing(constant)));

        assertThat(cache.find(summing(1))).isNotNull();
        assertThat(cache.find(summing(2))).isNull();
    }

    /** An engine that starts its compiler for the first long query. */
    private static Engine eager(Engine.Builder builder) {
        Engine engine = builder.build();
        stateOf(engine).get(LoopCache.class, () -> new LoopCache(2, 0));
        return engine;
    }

    private static EngineState stateOf(Engine engine) {
        List<EngineState> seen = new ArrayList<>();
        PlanNode source = PlanBuilder.scan(SHORT).build();
        PlanNode spy = new UnaryNode(source, source.outputType()) {
            @Override
            public PlanNode prune(Set<String> needed) {
                return this;
            }

            @Override
            public String label() {
                return "Spy";
            }

            @Override
            public Pipeline addTo(PipelineBuilder builder) {
                seen.add(Objects.requireNonNull(builder.task().attribute(EngineState.class)));
                return builder.compile(source);
            }
        };
        try (Task task = engine.newTask(spy)) {
            task.toRows();
        }
        return seen.get(0);
    }

    private static Shape summing(int constant) {
        Program program = new Program();
        program.total(Operation.ADD, program.constant(constant));
        return program.shape(List.of(), false);
    }

    private static long rowsInLoops(Engine engine, MemoryTable table, int factor) {
        PlanBuilder plan = PlanBuilder.scan(table).aggregate(List.of(), sum(col("x").times(factor)));
        try (Task task = engine.newTask(plan.build())) {
            assertThat(task.toRows()).containsExactly(row(factor * table.rowCount()));
            return LoopStats.rowsInLoops(task);
        }
    }

    private static MemoryTable ones(int rows) {
        return MemoryTable.ofRows(RowType.of("x", Type.INTEGER), Collections.nCopies(rows, row(1)));
    }
}
