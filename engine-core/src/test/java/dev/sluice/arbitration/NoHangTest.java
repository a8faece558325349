package dev.sluice.arbitration;

import static dev.sluice.arbitration.Hoard.MIB;
import static dev.sluice.arbitration.Hoard.await;
import static dev.sluice.arbitration.Hoard.spilling;
import static dev.sluice.arbitration.Hoard.stubborn;
import static dev.sluice.arbitration.LimitedEngine.options;
import static dev.sluice.arbitration.LimitedEngine.outcome;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.fixture.TestEngine.assertFails;
import static dev.sluice.task.TaskState.FAILED;
import static dev.sluice.task.TaskState.FINISHED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.ResourceGroup;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Waits that would never end, because what is waited for is itself behind the one who waits. */
class NoHangTest {
    @RegisterExtension
    final LimitedEngine engine = new LimitedEngine(Duration.ofMillis(1));

    @Test
    void aSerialTaskInsideADriverNeedsNoPlaceOfItsOwn() throws Exception {
        var single = options()
                .group(ResourceGroup.builder("single").maxRunningQueries(1).build());

        Task outer = engine.start(stubborn().runsUntil(reading(stubborn().gives(1), single)), single);

        assertThat(outcome(outer)).isEqualTo(FINISHED);
    }

    @Test
    void aTaskInsideADriverDoesNotWaitForEverForThatDriverToClose() throws Exception {
        Task outer = engine.start(
                stubborn().takes(50).runsUntil(reading(stubborn().takes(20).gives(1), options())));

        assertThat(outcome(outer)).isEqualTo(FAILED);
    }

    @Test
    void aDriverThatIsStuckInACallIsNotWaitedForToSpill() throws Exception {
        CompletableFuture<Boolean> inCall = new CompletableFuture<>();
        CompletableFuture<Boolean> returns = new CompletableFuture<>();
        Task stuck = engine.start(spilling().takes(40).runsUntil(() -> inCall.complete(true) && returns.join()));
        inCall.get();
        try {
            Task other = engine.start(stubborn().takes(10));
            await(other.completion()::isDone);

            assertThat(outcome(other)).isEqualTo(FINISHED);
        } finally {
            returns.complete(true);
        }
        assertThat(outcome(stuck)).isEqualTo(FINISHED);
    }

    @Test
    void twoSerialTasksOfOneQueryThatOneThreadStepsFailAtItsLimit() {
        TaskOptions shared = options().queryId("q").memoryLimit(8 * MIB).build();
        try (Task first = engine.engine().newTask(stubborn().takes(5).gives(3).plan(), shared);
                Task second =
                        engine.engine().newTask(stubborn().takes(5).gives(3).plan(), shared)) {
            first.next().close();

            assertFails(MEMORY_LIMIT, second::next);
        }
    }

    private BooleanSupplier reading(Hoard inner, TaskOptions.Builder options) {
        return () -> {
            try (Task task = engine.engine().newTask(inner.plan(), options.build())) {
                return task.toRows().size() == 1;
            }
        };
    }

    @Test
    void anOperatorThatAllocatesBeforeItReservesGetsBoth() {
        PlanNode plan = Nodes.source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                try (Buffer ignored = Pool.of(context.memory()).allocate(2 * MIB)) {
                    return context.reserve(5 * MIB) ? super.getOutput() : null;
                }
            }
        });

        try (Task task =
                engine.engine().newTask(plan, options().memoryLimit(8 * MIB).build())) {
            assertThat(task.toRows()).hasSize(1);
        }
    }
}
