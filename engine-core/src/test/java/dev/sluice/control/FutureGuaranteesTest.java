package dev.sluice.control;

import static dev.sluice.control.Sources.acting;
import static dev.sluice.control.Sources.awaitStates;
import static dev.sluice.control.Sources.waiting;
import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.TestEngine.assertFails;
import static dev.sluice.operator.BlockingReason.SOURCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.Blocked;
import dev.sluice.task.DriverState;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;

/** What the engine adds to {@code CompletableFuture}. Each test begins with the name of its guarantee. */
class FutureGuaranteesTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final CompletableFuture<Void> answer = new CompletableFuture<>();

    @Test
    void brokenPromiseFailsAWaitingReaderWithTheNameOfTheTask() {
        Task task = engine.threaded(after(answer, SOURCE));
        CompletableFuture<?> wait = ((Poll.Blocked) task.poll()).future();

        task.cancel();

        assertThat(wait).isDone();
        assertFails(CANCELED, task::poll).hasMessageContaining(task.toString());
    }

    @Test
    void oneWriterMeansThatNoUsersFutureTouchesTheTaskOrAnotherUser() {
        CompletableFuture<Void> inside = new CompletableFuture<>();
        Task task = engine.threaded(acting(1, context -> {
            context.whenCancelled().cancel(true);
            inside.complete(null);
            answer.join();
        }));
        Results results = task.start(1);
        inside.join();
        CompletableFuture<Boolean> paused = task.pause();
        List<CompletableFuture<?>> others =
                List.of(task.stateChange(), task.completion(), engine.engine().shutdown());

        task.pause().complete(false);
        task.stateChange().complete(TaskState.FAILED);
        task.completion().cancel(true);
        engine.engine().shutdown().complete(null);
        answer.complete(null);

        assertThat(paused.join()).isTrue();
        assertThat(others).noneMatch(CompletableFuture::isDone);
        task.resume();
        assertThat(results.toRows()).hasSize(1);
    }

    @Test
    void explicitExecutorKeepsDriversOffTheCompletersThread() {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        Task task = engine.threaded(after(answer, SOURCE), (operator, method) -> {
            if (!method.equals("create")) {
                threads.add(Thread.currentThread().getName());
            }
        });
        Results results = task.start(1);
        awaitStates(task, DriverState.BLOCKED);

        answer.complete(null);

        assertThat(results.toRows()).hasSize(1);
        assertThat(threads).isNotEmpty().allMatch(name -> name.startsWith("sluice-driver-"));
    }

    @Test
    void interruptReachesTheProducerOfARequestThatIsTheTasksOwn() {
        Task task = engine.stepped(waiting(context -> Blocked.of(SOURCE, context.cancelOnEnd(answer))));
        task.start(1);
        engine.runUntilIdle();
        assertThat(answer).isNotDone();

        task.cancel();

        assertThat(answer).isCancelled();
        assertThat(task.error().orElseThrow()).hasNoSuppressedExceptions();
    }

    @Test
    void interruptSparesAFutureThatTasksShare() {
        Task leaving = engine.stepped(after(answer, SOURCE));
        leaving.start(1);
        Results staying = engine.stepped(after(answer, SOURCE)).start(1);
        engine.runUntilIdle();

        leaving.cancel();

        assertThat(answer.complete(null)).isTrue();
        assertThat(staying.toRows()).hasSize(1);
    }

    @Test
    void errorsTravelFromAFailedFuture() {
        IOException cause = new IOException("the disk is gone");
        Results results = engine.stepped(after(answer, SOURCE)).start(1);
        engine.runUntilIdle();

        answer.completeExceptionally(cause);

        assertFails(SOURCE_FAILED, results::next).hasCause(cause);
    }

    @Test
    void errorsTravelFromAPoolThatRefusesAWokenOrResumedDriver() {
        ForkJoinPool pool = new ForkJoinPool(1);
        try (Engine hosted = Engine.builder().pool(pool).build()) {
            Task blocked = hosted.newTask(after(answer, SOURCE));
            Results woken = blocked.start(1);
            Task paused = hosted.newTask(numbers(1));
            paused.pause().join();
            Results resumed = paused.start(1);
            awaitStates(blocked, DriverState.BLOCKED);
            pool.shutdown();

            answer.complete(null);
            paused.resume();

            assertFails(REJECTED, woken::next);
            assertFails(REJECTED, resumed::next);
        }
    }

    @Test
    void anyOrAllWaitsOnALongLivedFutureAMillionTimesAndKeepsTheHeapFlat() {
        AtomicInteger waits = new AtomicInteger();
        AtomicReference<CompletableFuture<Void>> brief = new AtomicReference<>();
        Task task = engine.engine().newTask(waiting(context -> {
            waits.incrementAndGet();
            brief.set(context.cancelOnEnd(new CompletableFuture<>()));
            return Blocked.of(SOURCE, CompletableFuture.anyOf(answer, brief.get()));
        }));
        CompletableFuture<?> poll = ((Poll.Blocked) task.poll()).future();
        List<WeakReference<?>> early = List.of(
                new WeakReference<>(poll), new WeakReference<>(brief.get()), new WeakReference<>(givenUp(task)));

        while (waits.get() < 1_000_000) {
            brief.get().complete(null);
            poll = ((Poll.Blocked) task.poll()).future();
        }

        System.gc();
        assertThat(early).allMatch(reference -> reference.get() == null);
        assertThat(poll).isNotDone();
        assertThat(answer.getNumberOfDependents()).isOne();
    }

    private static CompletableFuture<?> givenUp(Task task) {
        CompletableFuture<?> wait = task.completion();
        wait.cancel(false);
        return wait;
    }

    @Test
    void tenThousandTasksOnOneFuturePutFewCallbacksOnItAndLeaveNone() {
        List<Task> tasks = blockOnTheAnswer(10_000);
        assertThat(answer.getNumberOfDependents()).isLessThan(20);

        tasks.forEach(Task::close);

        assertThat(answer.getNumberOfDependents()).isZero();
    }

    @Test
    void aCrowdOnOneFutureIsWokenThoughSomeHaveLeft() {
        List<Task> tasks = blockOnTheAnswer(100);
        tasks.subList(10, 50).forEach(Task::close);
        tasks.addAll(blockOnTheAnswer(50));

        answer.complete(null);

        assertThat(engine.engine().gauges().driverCount(DriverState.BLOCKED)).isZero();
        assertThat(tasks.subList(50, 150)).allMatch(task -> task.toRows().size() == 1);
    }

    private List<Task> blockOnTheAnswer(int count) {
        List<Task> tasks = new ArrayList<>();
        Stream.generate(() -> engine.engine().newTask(after(answer, SOURCE)))
                .limit(count)
                .forEach(tasks::add);
        assertThat(tasks).allMatch(task -> task.poll() instanceof Poll.Blocked);
        return tasks;
    }

    @Test
    void requestContextFollowsATaskToPoolThreadsBlockingCallsAndItsCloser() {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        CompletableFuture<String> inBlockingCall = new CompletableFuture<>();
        engine.engine()
                .newTask(acting(1, context -> context.blockingExecutor().execute(() -> {})))
                .forEach(batch -> {});
        MDC.put("request", "maker");
        Task task = engine.threaded(
                waiting(context -> {
                    context.blockingExecutor().execute(() -> inBlockingCall.complete(MDC.get("request")));
                    return Blocked.of(SOURCE, answer);
                }),
                (operator, method) -> seen.add(method + " " + MDC.get("request")));
        MDC.put("request", "canceller");
        try {
            task.start(1);
            awaitStates(task, DriverState.BLOCKED);
            task.close();

            assertThat(seen).contains("isBlocked maker", "close maker").doesNotContain("isBlocked canceller");
            assertThat(inBlockingCall.join()).isEqualTo("maker");
            assertThat(MDC.get("request")).isEqualTo("canceller");
        } finally {
            MDC.clear();
        }
    }

    @Test
    void requestContextLeavesTheThreadWithTheDriver() {
        List<String> seen = new ArrayList<>();
        MDC.put("request", "first");
        Task first = engine.stepped(acting(1, context -> seen.add(MDC.get("request"))));
        MDC.clear();
        Task second = engine.stepped(acting(1, context -> seen.add(MDC.get("request"))));

        assertThat(first.start(1).toRows()).hasSize(1);
        assertThat(second.start(1).toRows()).hasSize(1);

        assertThat(seen).containsExactly("first", null);
    }
}
