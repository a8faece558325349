package dev.sluice.control;

import static dev.sluice.control.Sources.acting;
import static dev.sluice.control.Sources.waiting;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.SluiceException;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.TaskContext;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WatchingTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @Test
    void theStateChangeAndTheSignalComeBeforeCompletion() {
        CompletableFuture<TaskContext> inside = new CompletableFuture<>();
        Task task = engine.threaded(acting(1, context -> {
            inside.complete(context);
            release.join();
        }));
        CompletableFuture<TaskState> change = task.stateChange();
        task.start(1);
        TaskContext context = inside.join();
        CompletableFuture<?> signal = context.whenCancelled();
        try {
            assertThat(List.of(change.isDone(), signal.isDone(), context.isCancelled()))
                    .containsOnly(false);

            task.cancel();

            assertThat(change).isCompletedWithValue(TaskState.CANCELED);
            assertThat(List.of(signal, context.whenCancelled())).allMatch(CompletableFuture::isDone);
            assertThat(context.isCancelled()).isTrue();
            assertThat(task.completion()).isNotDone();
        } finally {
            release.complete(null);
        }
    }

    @Test
    void errorListenersHearTheFirstErrorOnceEvenIfOneThrowsOrComesLate() {
        List<SluiceException> heard = new ArrayList<>();
        Task task = engine.stepped(after(release, BlockingReason.SOURCE));
        task.onError(error -> {
            throw new IllegalStateException("a listener's own bug");
        });
        task.onError(heard::add);
        task.start(2);
        engine.runUntilIdle();

        release.completeExceptionally(new IOException("the disk is gone"));
        engine.runUntilIdle();
        task.abort(new IOException("too late"));
        task.onError(heard::add);

        SluiceException first = task.error().orElseThrow();
        assertThat(heard).containsExactly(first, first);
        assertThat(task.completion()).isCompletedWithValue(TaskState.FAILED);
    }

    @Test
    void anErrorListenerHearsOfAnAbortButNotOfACancelOrAFinish() {
        List<Task> heard = new ArrayList<>();
        List<Task> tasks = List.of(engine.threaded(endless()), engine.threaded(endless()), engine.threaded(numbers(0)));
        tasks.forEach(task -> task.onError(error -> heard.add(task)));

        tasks.get(0).abort(new IOException("the client left"));
        tasks.get(1).cancel();
        assertThat(tasks.get(2).toRows()).isEmpty();

        assertThat(heard).containsExactly(tasks.get(0));
    }

    @ParameterizedTest
    @EnumSource(BlockingReason.class)
    void aStuckTaskSaysWhatEachDriverWaitsFor(BlockingReason reason) {
        Task task = engine.stepped(after(release, reason));
        task.start(2);
        engine.runUntilIdle();

        assertThat(task.stats().drivers()).hasSize(2).allSatisfy(driver -> {
            assertThat(driver.blockedOn()).contains(reason);
            assertThat(driver.timeBlockedOn(reason)).isPositive().isEqualTo(driver.timeIn(DriverState.BLOCKED));
        });
        assertThat(task.stats().toString())
                .contains("driver 1 into Output of #0 Output: BLOCKED on " + reason
                        + " at Reader of #1 Source[test] for");
    }

    @Test
    void timeIsKeptByStateAndReasonAndStopsAtTheEnd() {
        CompletableFuture<Void> second = new CompletableFuture<>();
        Task task = engine.stepped(waiting(context -> {
            context.suspend(System::nanoTime);
            return !release.isDone()
                    ? Blocked.of(BlockingReason.SPLIT, release)
                    : second.isDone() ? null : Blocked.of(BlockingReason.MEMORY, second);
        }));
        task.pause().join();
        Results results = task.start(1);
        task.resume();
        engine.runUntilIdle();
        release.complete(null);
        engine.runUntilIdle();
        second.complete(null);
        assertThat(results.toRows()).hasSize(1);

        DriverStats driver = task.stats().drivers().get(0);
        Duration split = driver.timeBlockedOn(BlockingReason.SPLIT);
        Duration memory = driver.timeBlockedOn(BlockingReason.MEMORY);
        assertThat(List.of(split, memory)).noneMatch(Duration::isZero);
        assertThat(split.plus(memory)).isEqualTo(driver.timeIn(DriverState.BLOCKED));
        for (DriverState state : DriverState.values()) {
            assertThat(driver.timeIn(state).isZero()).as("%s", state).isEqualTo(state == DriverState.TERMINATED);
            assertThat(task.stats().drivers().get(0).timeIn(state)).isEqualTo(driver.timeIn(state));
        }
    }

    @Test
    void theEngineCountsTheBlockedDriversOfAllItsTasks() {
        Task cancelled = engine.stepped(after(new CompletableFuture<>(), BlockingReason.SOURCE));
        cancelled.start(2);
        engine.stepped(after(release, BlockingReason.SPLIT)).start(3);
        engine.runUntilIdle();
        assertThat(engine.engine().gauges().driverCount(DriverState.BLOCKED)).isEqualTo(5);

        cancelled.cancel();
        assertThat(engine.engine().gauges().driverCount(DriverState.BLOCKED)).isEqualTo(3);
        release.complete(null);
        assertThat(engine.engine().gauges().driverCount(DriverState.BLOCKED)).isZero();
    }
}
