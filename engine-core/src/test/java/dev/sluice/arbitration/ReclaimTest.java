package dev.sluice.arbitration;

import static dev.sluice.arbitration.Hoard.MIB;
import static dev.sluice.arbitration.Hoard.await;
import static dev.sluice.arbitration.Hoard.awaitBlocked;
import static dev.sluice.arbitration.Hoard.spilling;
import static dev.sluice.arbitration.Hoard.stubborn;
import static dev.sluice.arbitration.LimitedEngine.options;
import static dev.sluice.arbitration.LimitedEngine.outcome;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.fixture.TestEngine.assertFails;
import static dev.sluice.operator.BlockingReason.CONSUMER;
import static dev.sluice.operator.BlockingReason.OTHER;
import static dev.sluice.task.TaskState.CANCELED;
import static dev.sluice.task.TaskState.FAILED;
import static dev.sluice.task.TaskState.FINISHED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.internal.memory.Pool;
import dev.sluice.operator.Blocked;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who is asked to spill, and how a spill meets the rest of a task's life. */
class ReclaimTest {
    @RegisterExtension
    final LimitedEngine engine = new LimitedEngine(Duration.ofDays(1));

    private final CompletableFuture<Void> go = new CompletableFuture<>();

    @Test
    void aQuerySpillsItsOwnStateToStayUnderItsLimit() {
        Hoard hoard = spilling().takes(100).gives(1);
        try (Task task = engine.engine()
                .newTask(hoard.plan(), options().memoryLimit(8 * MIB).build())) {
            assertThat(task.toRows()).hasSize(1);

            assertThat(hoard.mebibytesSpilled).hasValue(96);
            assertThat(task.stats().peakBytes()).isEqualTo(6 * MIB);
            assertThat(task.stats().memoryWaitTime()).isPositive();
            assertThat(task.stats().toString()).contains("for memory");
        }
    }

    @Test
    void aLimitThatIsNotUsedIsFreeForOthersWithoutSpilling() throws Exception {
        Hoard modest = spilling().takes(4).awaits(go);
        engine.startAndPark(modest, options().memoryLimit(60 * MIB));

        assertThat(outcome(engine.start(stubborn().takes(44)))).isEqualTo(FINISHED);
        assertThat(modest.mebibytesSpilled).hasValue(0);
    }

    @Test
    void pagesKeptForTheNextBatchGoBeforeAnyoneSpills() throws Exception {
        Task keeper = engine.engine().newTask(Nodes.source(context -> new Numbers(context, 1) {
            @Override
            public void initialize() {
                Pool.of(context.memory()).allocate(64 << 10).close();
            }

            @Override
            public Blocked isBlocked() {
                return Blocked.of(OTHER, go);
            }
        }));
        keeper.start(1);
        awaitBlocked(keeper, OTHER);
        assertThat(engine.engine().memory().usedBytes()).isEqualTo(64 << 10);

        Hoard hungry = spilling().takes(48);
        assertThat(outcome(engine.start(hungry))).isEqualTo(FINISHED);
        assertThat(hungry.mebibytesSpilled).hasValue(0);
    }

    @Test
    void theLargestHolderSpills() throws Exception {
        Hoard small = spilling().takes(10).awaits(go);
        Hoard large = spilling().takes(30).awaits(go);
        engine.startAndPark(small, options());
        engine.startAndPark(large, options());

        assertThat(outcome(engine.start(stubborn().takes(20)))).isEqualTo(FINISHED);
        assertThat(large.mebibytesSpilled).hasPositiveValue();
        assertThat(small.mebibytesSpilled).hasValue(0);
    }

    @Test
    void aQueryBlockedOnASlowReaderSpillsForAnother() throws Exception {
        Hoard unread = spilling().takes(40).gives(5);
        Task task = engine.engine()
                .newTask(unread.plan(), options().resultBufferBytes(1).build());
        Results results = task.start(1);
        awaitBlocked(task, CONSUMER);

        assertThat(outcome(engine.start(stubborn().takes(40)))).isEqualTo(FINISHED);
        assertThat(results.toRows()).hasSize(5);
        assertThat(unread.mebibytesSpilled).hasValue(40);
    }

    @Test
    void aPausedTaskSpillsAndStaysPaused() throws Exception {
        Hoard hoard = spilling().takes(40).awaits(go).takes(1);
        Task paused = engine.startAndPark(hoard, options());
        assertThat(paused.pause().get()).isTrue();
        go.complete(null);

        assertThat(outcome(engine.start(stubborn().takes(40)))).isEqualTo(FINISHED);
        assertThat(hoard.mebibytesTaken).hasValue(40);
        paused.resume();
        assertThat(outcome(paused)).isEqualTo(FINISHED);
    }

    @Test
    void aRunningDriverIsTakenOffItsThreadToSpill() throws Exception {
        Hoard busy = spilling().takes(40).runsUntil(go::isDone);
        Task task = engine.start(busy);
        await(() -> busy.mebibytesTaken.get() == 40);

        assertThat(outcome(engine.start(stubborn().takes(40)))).isEqualTo(FINISHED);
        go.complete(null);
        assertThat(outcome(task)).isEqualTo(FINISHED);
    }

    @Test
    void twoSerialTasksThatOneThreadStepsInTurnSpillForEachOther() {
        PlanNode plan = spilling().takes(40).gives(2).takes(40).gives(2).plan();
        try (Task first = engine.engine().newTask(plan);
                Task second = engine.engine().newTask(plan)) {
            for (int row = 0; row < 4; row++) {
                first.next().close();
                second.next().close();
            }
            assertThat(first.next()).isNull();
            assertThat(second.next()).isNull();
        }
    }

    @Test
    void cancelDuringASpillWaitsForItsStepAndNoLonger() throws Exception {
        CompletableFuture<Void> inStep = new CompletableFuture<>();
        Hoard hoard = spilling().takes(100).beforeEachSpillStep(() -> {
            inStep.complete(null);
            go.join();
        });
        Task task = engine.start(hoard);
        inStep.get();

        task.cancel();
        assertThat(task.completion()).isNotDone();
        go.complete(null);

        assertThat(outcome(task)).isEqualTo(CANCELED);
        assertThat(hoard.mebibytesSpilled).hasValue(1);
        assertThat(engine.engine().memory().usedBytes()).isZero();
    }

    @Test
    void aSpillThatThrowsFailsItsOwnQueryAndNotTheOneThatAsked() throws Exception {
        Task broken = engine.startAndPark(
                spilling().takes(40).awaits(go).beforeEachSpillStep(() -> {
                    throw new IllegalStateException("no room");
                }),
                options());

        assertThat(outcome(engine.start(stubborn().takes(40)))).isEqualTo(FINISHED);
        assertThat(outcome(broken)).isEqualTo(FAILED);
        assertThat(broken.error().orElseThrow()).hasMessageContainingAll("Reader.spill", "no room");
    }

    @Test
    void anOperatorWhoseSpillFreesNothingIsNotAskedForEver() {
        PlanNode boastful = Nodes.source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                return context.reserve(20 * MIB) ? super.getOutput() : null;
            }

            @Override
            public long spillableBytes() {
                return 10 * MIB;
            }
        });
        Task task = engine.engine()
                .newTask(boastful, options().memoryLimit(10 * MIB).build());

        assertFails(MEMORY_LIMIT, task::toRows);
    }

    @Test
    void withSpillingOffTheErrorSaysSo() {
        Hoard hoard = spilling().takes(20);
        Task task = engine.engine()
                .newTask(
                        hoard.plan(),
                        options().memoryLimit(8 * MIB).spillLimit(0).build());

        assertFails(MEMORY_LIMIT, task::toRows).hasMessageContaining("spilling is off");
        assertThat(hoard.mebibytesSpilled).hasValue(0);
    }

    @Test
    void aCrowdOfQueriesThatEachWantMoreThanTheEngineAllFinish() throws Exception {
        List<Task> tasks = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            tasks.add(engine.engine().newTask(spilling().takes(70).plan()));
            tasks.get(i).start(3);
        }
        for (Task task : tasks) {
            assertThat(outcome(task)).isEqualTo(FINISHED);
        }
    }
}
