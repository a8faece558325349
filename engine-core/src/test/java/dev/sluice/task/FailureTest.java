package dev.sluice.task;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.MISSING_PARAMETER;
import static dev.sluice.error.ErrorCode.OPERATOR_FAILED;
import static dev.sluice.error.ErrorCode.PROTOCOL_VIOLATION;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.Nodes.step;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.Relay;
import dev.sluice.fixture.TestEngine;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.operator.BlockingReason;
import dev.sluice.plan.PlanNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final PlanNode relayed = step(numbers(3), context -> new Relay());
    private final IllegalStateException cause = new IllegalStateException("broken");

    enum Reader {
        NEXT,
        POLL,
        FOR_EACH,
        PARALLEL_NEXT,
        PARALLEL_ROWS;

        void readAll(Task task) {
            switch (this) {
                case NEXT -> drain(task::next);
                case POLL -> drain(() -> task.poll() instanceof Poll.Ready ready ? ready.batch() : null);
                case FOR_EACH -> task.forEach(batch -> {});
                case PARALLEL_NEXT -> drain(task.start(2)::next);
                case PARALLEL_ROWS -> task.start(2).toRows();
            }
        }

        private static void drain(Supplier<Batch> next) {
            for (Batch batch = next.get(); batch != null; batch = next.get()) {
                batch.close();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Reader.class)
    void everyReaderGetsTheErrorOfAProducerThatFailsLate(Reader reader) {
        Task task = engine.threaded(source(context -> new Numbers(context, 10) {
            @Override
            public Batch getOutput() {
                if (given == 5) {
                    throw cause;
                }
                return super.getOutput();
            }
        }));

        assertFails(OPERATOR_FAILED, () -> reader.readAll(task)).hasCause(cause);

        assertThat(task.completion()).isCompletedWithValue(TaskState.FAILED);
        assertThat(engine.usedBytes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create",
                "initialize",
                "isBlocked",
                "needsInput",
                "addInput",
                "noMoreInput",
                "getOutput",
                "isFinished",
                "close"
            })
    void anErrorNamesTheMethodTheOperatorAndTheNode(String failing) {
        BiConsumer<String, String> fault = (operator, method) -> {
            if (operator.equals("Worker") && method.equals(failing)) {
                throw cause;
            }
        };

        for (Reader reader : List.of(Reader.NEXT, Reader.PARALLEL_ROWS)) {
            assertFails(OPERATOR_FAILED, () -> reader.readAll(engine.threaded(relayed, fault)))
                    .hasMessageContaining("Worker." + failing + " of #1 Step[test]")
                    .hasCause(cause);
        }
    }

    @Test
    void aFactoryThatFailsForItsSecondDriverLeavesTheFirstClosed() {
        Task task = engine.stepped(step(numbers(3), context -> {
            if (context.driverIndex() == 1) {
                throw cause;
            }
            return new Relay();
        }));

        Results results = task.start(3);

        assertThat(task.completion()).isCompletedWithValue(TaskState.FAILED);
        assertFails(OPERATOR_FAILED, results::next).hasMessageContaining("Worker.create of #1 Step[test]");
    }

    @Test
    void theFirstErrorWinsAndLaterOnesAreSuppressed() {
        Task task = engine.threaded(relayed, (operator, method) -> {
            if (method.equals("addInput") || method.equals("close")) {
                throw new IllegalStateException(method);
            }
        });

        Throwable error = catchThrowable(task::toRows);

        assertThat(error).hasMessageContaining("Worker.addInput");
        assertThat(error.getSuppressed())
                .hasSize(3)
                .allMatch(later -> later.getMessage().contains(".close of"));
    }

    @Test
    void anErrorOfTheJvmFailsTheTaskToo() {
        OutOfMemoryError error = new OutOfMemoryError("the heap");
        Task task = engine.threaded(relayed, (operator, method) -> {
            if (method.equals("addInput")) {
                throw error;
            }
        });

        assertFails(OPERATOR_FAILED, task.start(1)::toRows).hasCause(error);
    }

    @Test
    void aCodedErrorKeepsItsCode() {
        Task task = engine.threaded(
                source(context -> new Numbers(context, (Long) context.task().parameter("cuont"))));

        assertFails(MISSING_PARAMETER, task::toRows).hasMessageContainingAll("\"cuont\"", "#1 Source[test]");
    }

    @Test
    void aFutureThatFailsFailsTheTaskWithItsCause() {
        CompletableFuture<Void> read = new CompletableFuture<>();
        Task task = engine.stepped(after(read, BlockingReason.SOURCE));
        Results results = task.start(1);
        engine.runUntilIdle();

        read.completeExceptionally(cause);

        assertFails(SOURCE_FAILED, results::next).hasCause(cause);
        assertFails(OPERATOR_FAILED, engine.stepped(after(read, BlockingReason.OTHER))::next)
                .hasCause(cause);
    }

    @Test
    void anOperatorThatDoesNothingIsNamedAndNotSpunOn() {
        Task task = engine.threaded(step(numbers(1), context -> new Relay() {
            @Override
            public boolean needsInput() {
                return false;
            }
        }));

        assertFails(PROTOCOL_VIOLATION, task::next)
                .hasMessageContainingAll("neither blocks", "Worker", "#1 Step[test]");
    }

    @Test
    void anEmptyBatchIsAViolation() {
        Task task = engine.threaded(source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                return Nodes.batch(context.memory());
            }
        }));

        assertFails(PROTOCOL_VIOLATION, task::next).hasMessageContainingAll("empty batch", "Reader.getOutput");
    }

    @Test
    void theQueryAfterOneThatHitItsMemoryLimitRuns() {
        PlanNode greedy = source(context -> new Numbers(context, 1) {
            @Override
            public void initialize() {
                context.reserve(2 << 20);
            }
        });

        assertFails(
                        MEMORY_LIMIT,
                        engine.stepped(
                                greedy,
                                TaskOptions.builder().memoryLimit(1 << 20).label("greedy"))::next)
                .hasMessageContainingAll("#1 Source[test]", "2 MiB", "\"greedy\"");

        assertThat(engine.usedBytes()).isZero();
        assertThat(engine.stepped(greedy).toRows()).hasSize(1);
    }

    @Test
    void everyAllocationMayFail() {
        for (int allowed = 0; allowed < 3; allowed++) {
            AtomicInteger left = new AtomicInteger(allowed);
            TaskHooks hooks = new TaskHooks() {
                @Override
                public void beforeAllocation() {
                    if (left.getAndDecrement() == 0) {
                        throw new SluiceException(MEMORY_LIMIT, "no more");
                    }
                }
            };
            TaskOptions options =
                    TaskOptions.builder().attribute(TaskHooks.class, hooks).build();

            assertFails(MEMORY_LIMIT, engine.engine().newTask(relayed, options).start(1)::toRows);
            assertThat(engine.usedBytes()).isZero();
        }
    }
}
