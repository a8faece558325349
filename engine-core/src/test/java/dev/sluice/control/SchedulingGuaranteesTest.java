package dev.sluice.control;

import static dev.sluice.control.Sources.acting;
import static dev.sluice.control.Sources.awaitStates;
import static dev.sluice.control.Sources.spinning;
import static dev.sluice.control.Sources.states;
import static dev.sluice.control.Sources.waiting;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.TestEngine.assertFails;
import static dev.sluice.operator.BlockingReason.OTHER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.fixture.TestEngine;
import dev.sluice.internal.scheduler.Job;
import dev.sluice.internal.scheduler.PoolScheduler;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.operator.Blocked;
import dev.sluice.task.DriverState;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine adds to {@code ForkJoinPool}. Each test begins with the name of its guarantee. */
class SchedulingGuaranteesTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final CompletableFuture<Void> answer = new CompletableFuture<>();

    @Test
    void postOnlyQueuesADriverThatIsWokenFromOutside() {
        Task task = engine.stepped(after(answer, OTHER));
        task.start(1);
        engine.runUntilIdle();

        answer.complete(null);

        assertThat(states(task)).containsExactly(DriverState.ENQUEUED);
    }

    @Test
    void deferHoldsAnEffectBackUntilTheLockIsReleased() {
        List<String> order = new ArrayList<>();
        TaskLock lock = new TaskLock();

        try (TaskLock.Held held = lock.acquire()) {
            held.afterUnlock(() -> {
                try (TaskLock.Held again = lock.acquire()) {
                    again.afterUnlock(() -> order.add("effect"));
                }
            });
            order.add("decision");
        }

        assertThat(order).containsExactly("decision", "effect");
    }

    @Test
    void dispatchGoesOnInlineAfterACompleteFutureWithoutDeepeningTheStack() {
        List<Integer> depths = new ArrayList<>();
        Task task = engine.stepped(waiting(context -> {
            depths.add(new Throwable().getStackTrace().length);
            return depths.size() < 200 ? Blocked.of(OTHER, CompletableFuture.completedFuture(null)) : null;
        }));

        assertThat(task.start(1).toRows()).hasSize(1);
        assertThat(depths).hasSizeGreaterThanOrEqualTo(200).containsOnly(depths.get(0));
        assertThat(task.stats().drivers().get(0).timeIn(DriverState.BLOCKED)).isZero();
    }

    @Test
    void intrusiveTaskIsInOneQueueHoweverOftenItIsResumedAndAbortKeepsItFromRunning() {
        AtomicInteger calls = new AtomicInteger();
        Task task = engine.stepped(spinning(context -> calls.incrementAndGet()));
        task.start(1);
        for (int i = 0; i < 10; i++) {
            task.pause().join();
            task.resume();
        }

        task.cancel();

        assertThat(engine.runUntilIdle()).isOne();
        assertThat(calls).hasValue(0);
    }

    @Test
    void outstandingWorkKeepsAShutdownWaitingInEveryState() {
        Task task = engine.stepped(after(answer, OTHER));
        CompletableFuture<Void> drained = engine.engine().shutdown();
        assertFails(USE_AFTER_CLOSE, () -> engine.engine().newTask(numbers(1)));

        Results results = task.start(2);
        List<Runnable> steps = List.of(
                engine::runUntilIdle,
                () -> task.pause().join(),
                () -> answer.complete(null),
                task::resume,
                engine::runUntilIdle);
        for (Runnable step : steps) {
            step.run();
            assertThat(drained).isNotDone();
        }

        assertThat(results.toRows()).hasSize(2);
        assertThat(drained).isCompleted();
    }

    @Test
    void outstandingWorkIsCancelledByACloseAfterTheShutdown() {
        Task task = engine.threaded(after(answer, OTHER));
        task.start(1);
        awaitStates(task, DriverState.BLOCKED);
        CompletableFuture<Void> drained = engine.engine().shutdown();

        engine.engine().close();

        assertThat(drained).isCompleted();
        assertThat(task.state()).isEqualTo(TaskState.CANCELED);
    }

    @Test
    void waitingDrivesTheLoopOfASerialTask() {
        List<Thread> threads = new ArrayList<>();
        Task task = engine.threaded(acting(3, context -> threads.add(Thread.currentThread())));

        task.next().close();
        assertThat(threads).hasSize(1);

        assertThat(task.toRows()).hasSize(2);
        assertThat(threads).containsOnly(Thread.currentThread());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noStarvedPollForTheHostsJobsOrTheirSubtasks(boolean asyncMode) {
        ForkJoinPool pool = new ForkJoinPool(2, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, asyncMode);
        try (Engine hosted = Engine.builder().pool(pool).build()) {
            AtomicInteger calls = new AtomicInteger();
            hosted.newTask(spinning(context -> {
                        if (calls.getAndIncrement() == 0) {
                            pool.execute(() -> answer.complete(null));
                        }
                    }))
                    .start(8);
            answer.join();

            for (int job = 0; job < 20; job++) {
                CompletableFuture<Thread> ran = new CompletableFuture<>();
                pool.execute(() -> pool.execute(() -> ran.complete(Thread.currentThread())));
                assertThat(ran.join().getName()).startsWith("ForkJoinPool-");
            }
        } finally {
            pool.shutdown();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noStarvedPollWhileDriversAreSuspendedOnTheHostsOnlyThread(boolean asyncMode) {
        ForkJoinPool pool = new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, asyncMode);
        try (Engine hosted = Engine.builder().pool(pool).build()) {
            CyclicBarrier driversAndHost = new CyclicBarrier(3);
            Task task = hosted.newTask(acting(1, context -> context.suspend(driversAndHost::await)));
            Results results = task.start(2);
            awaitStates(task, DriverState.SUSPENDED, DriverState.SUSPENDED);

            ForkJoinTask<Integer> hostJob = pool.submit(() -> driversAndHost.await());

            assertThat(results.toRows()).hasSize(2);
            assertThat(hostJob.join()).isZero();
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void fairnessGivesAShortTaskMostTurnsAndStillMovesLongOnes() {
        ForkJoinPool pool = new ForkJoinPool(1);
        PoolScheduler scheduler = new PoolScheduler(pool);
        List<Long> turns = new ArrayList<>();
        long longTask = TimeUnit.SECONDS.toNanos(10);
        pool.execute(() -> {
            for (int i = 0; i < 8; i++) {
                scheduler.submit(new Endless(longTask, turns, answer));
            }
            scheduler.submit(new Endless(0, turns, answer));
        });

        answer.join();
        pool.shutdown();

        assertThat(Collections.frequency(turns, 0L)).isGreaterThan(3 * Endless.LONG_TURNS);
        assertThat(Collections.frequency(turns, longTask)).isEqualTo(Endless.LONG_TURNS);
    }

    /** Notes its turns, until the jobs of long tasks have had a few between them. */
    private record Endless(long taskNanos, List<Long> turns, CompletableFuture<Void> enough) implements Job {
        static final int LONG_TURNS = 5;

        @Override
        public boolean runSlice() {
            if (enough.isDone()) {
                return false;
            }
            turns.add(taskNanos);
            if (taskNanos > 0 && Collections.frequency(turns, taskNanos) == LONG_TURNS) {
                enough.complete(null);
            }
            return true;
        }

        @Override
        public void reject(Throwable cause) {
            enough.completeExceptionally(cause);
        }
    }
}
