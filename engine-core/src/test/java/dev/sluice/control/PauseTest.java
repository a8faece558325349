package dev.sluice.control;

import static dev.sluice.control.Sources.acting;
import static dev.sluice.control.Sources.awaitStates;
import static dev.sluice.control.Sources.spinning;
import static dev.sluice.control.Sources.states;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.task.DriverState.PAUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PauseTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final AtomicReference<Task> self = new AtomicReference<>();
    private final CompletableFuture<Void> inside = new CompletableFuture<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @Test
    void aTaskPausedBeforeItsStartRunsNothingUntilTheResume() {
        Task task = engine.stepped(numbers(3));
        assertThat(task.pause()).isCompletedWithValue(true);
        Results results = task.start(2);

        assertThat(engine.runUntilIdle()).isZero();
        assertThat(states(task)).containsExactly(PAUSED, PAUSED);

        task.resume();
        assertThat(results.toRows()).hasSize(6);
    }

    @Test
    void aPauseWaitsForTheCallUnderWayAndNoOtherFollows() {
        AtomicInteger calls = new AtomicInteger();
        Task task = engine.threaded(acting(5, context -> {
            calls.incrementAndGet();
            stayInside();
        }));
        Results results = task.start(1);
        inside.join();

        CompletableFuture<Boolean> paused = task.pause();
        boolean early = paused.isDone();
        release.complete(null);

        assertThat(early).isFalse();
        assertThat(paused.join()).isTrue();
        assertThat(states(task)).containsExactly(PAUSED);
        assertThat(calls).hasValue(1);
        task.resume();
        assertThat(results.toRows()).hasSize(5);
    }

    @Test
    void aPauseWaitsForADriverThatIsClosingItself() {
        Task task = engine.threaded(numbers(1), (operator, method) -> {
            if (operator.equals("Output") && method.equals("close")) {
                stayInside();
            }
        });
        task.start(1);
        inside.join();

        CompletableFuture<Boolean> paused = task.pause();
        boolean early = paused.isDone();
        release.complete(null);

        assertThat(early).isFalse();
        assertThat(paused.join()).isTrue();
    }

    @Test
    void aPauseThatIsOvertakenSaysSo() {
        Task task = engine.threaded(acting(5, context -> stayInside()));
        task.start(1);
        inside.join();

        CompletableFuture<Boolean> resumed = task.pause();
        task.resume();
        CompletableFuture<Boolean> cancelled = task.pause();
        task.cancel();
        release.complete(null);

        assertThat(List.of(resumed, cancelled, task.pause()))
                .allSatisfy(pause -> assertThat(pause).isCompletedWithValue(false));
    }

    @ParameterizedTest
    @EnumSource(BlockingReason.class)
    void aDriverWokenDuringAPauseWaitsForTheResume(BlockingReason reason) {
        Task task = engine.stepped(after(release, reason));
        Results results = task.start(1);
        engine.runUntilIdle();
        task.pause().join();

        release.complete(null);

        assertThat(engine.runUntilIdle()).isZero();
        assertThat(states(task)).containsExactly(PAUSED);
        task.resume();
        assertThat(results.toRows()).hasSize(1);
    }

    @Test
    void aPausedSerialTaskIsBlockedUntilTheResume() {
        Task task = engine.threaded(numbers(2));
        task.next().close();
        task.pause().join();

        CompletableFuture<?> wait = ((Poll.Blocked) task.poll()).future();
        assertThat(wait).isNotDone();
        task.resume();

        assertThat(wait).isDone();
        assertThat(task.toRows()).hasSize(1);
    }

    @Test
    void cancellingAPausedTaskNeedsNoResume() {
        Task task = engine.threaded(spinning(context -> {}));
        task.start(3);
        task.pause().join();
        awaitStates(task, PAUSED, PAUSED, PAUSED);

        task.cancel();

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
    }

    @Test
    void aYieldRequestEndsTheSliceAfterTheCallUnderWay() {
        self.set(engine.stepped(acting(1_000, context -> self.get().requestYield())));
        Results results = self.get().start(1);

        assertThat(engine.runUntilIdle()).isGreaterThanOrEqualTo(1_000);
        assertThat(results.toRows()).hasSize(1_000);
    }

    private void stayInside() {
        inside.complete(null);
        release.join();
    }
}
