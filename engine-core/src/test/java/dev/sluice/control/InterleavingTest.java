package dev.sluice.control;

import static dev.sluice.fixture.Nodes.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.task.DriverState;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InterleavingTest {
    private static final int STEPS = 4;

    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private enum Step {
        PAUSE,
        RESUME,
        CANCEL,
        WAKE,
        RUN
    }

    @ParameterizedTest
    @EnumSource(DriverState.class)
    void everyOrderOfPauseResumeCancelAndWakeUpEndsWell(DriverState from) {
        Step[] choices = Step.values();
        for (int order = 0; order < Math.pow(choices.length, STEPS); order++) {
            List<Step> steps = new ArrayList<>();
            for (int rest = order; steps.size() < STEPS; rest /= choices.length) {
                steps.add(choices[rest % choices.length]);
            }
            new Script(from, steps).play();
        }
    }

    /** Brings one driver to a state, takes the steps there, and then lets the task run to its end. */
    private final class Script {
        private final CompletableFuture<Void> wakeUp = new CompletableFuture<>();
        private final List<CompletableFuture<Boolean>> pauses = new ArrayList<>();
        private final DriverState from;
        private final List<Step> steps;
        private final Task task;
        private boolean taken;
        private boolean paused;
        private boolean inCall;
        private int calls;

        Script(DriverState from, List<Step> steps) {
            this.from = from;
            this.steps = steps;
            this.task = engine.stepped(source(this::newOperator));
        }

        void play() {
            if (from == DriverState.PAUSED) {
                take(Step.PAUSE);
            } else if (from == DriverState.TERMINATED) {
                take(Step.WAKE);
            }
            Results results = task.start(1);
            if (from != DriverState.ENQUEUED) {
                engine.runUntilIdle();
            }
            if (!taken) {
                assertThat(Sources.states(task)).containsExactly(from);
                takeSteps();
            }
            if (steps.contains(Step.CANCEL)) {
                assertThat(task.completion()).as("%s", steps).isCompletedWithValue(TaskState.CANCELED);
            } else {
                List.of(Step.RUN, Step.RESUME, Step.WAKE, Step.RUN).forEach(this::take);
                assertThat(Sources.states(task)).as("%s", steps).containsExactly(DriverState.TERMINATED);
                assertThat(results.toRows()).as("%s", steps).hasSize(2);
            }
            assertThat(pauses).as("%s", steps).allMatch(CompletableFuture::isDone);
            assertThat(task.error().stream()).allMatch(error -> error.getSuppressed().length == 0);
        }

        private Numbers newOperator(OperatorContext context) {
            if (from == DriverState.CREATED) {
                takeSteps();
            }
            return new Numbers(context, 2) {
                @Override
                public Blocked isBlocked() {
                    calls++;
                    assertThat(inCall).isFalse();
                    inCall = true;
                    if (from == DriverState.ON_THREAD && !taken) {
                        takeSteps();
                    } else if (from == DriverState.SUSPENDED && !taken) {
                        context.task().suspend(() -> {
                            takeSteps();
                            // No other thread could end the wait to leave.
                            take(Step.RESUME);
                            return null;
                        });
                    }
                    inCall = false;
                    return wakeUp.isDone() ? null : Blocked.of(BlockingReason.OTHER, wakeUp);
                }

                @Override
                public void close() {
                    assertThat(inCall).isFalse();
                }
            };
        }

        private void takeSteps() {
            taken = true;
            steps.forEach(this::take);
        }

        private void take(Step step) {
            int callsBefore = calls;
            switch (step) {
                case PAUSE -> pauses.add(task.pause());
                case RESUME -> task.resume();
                case CANCEL -> task.cancel();
                case WAKE -> wakeUp.complete(null);
                case RUN -> engine.runUntilIdle();
            }
            if (step != Step.RUN || paused) {
                assertThat(calls).as("calls during %s of %s", step, steps).isEqualTo(callsBefore);
            }
            paused = step == Step.PAUSE || (paused && step != Step.RESUME);
        }
    }

    @Test
    void aHundredDriversThatBlockYieldSuspendAndPauseEachOtherLoseNoRow() {
        int rows = 100;
        List<Task> tasks = new ArrayList<>();
        AtomicInteger seeds = new AtomicInteger();
        try (Engine busy = Engine.builder().threads(8).build()) {
            for (int i = 0; i < 10; i++) {
                tasks.add(busy.newTask(source(context -> new Meddler(context, rows, tasks, seeds.incrementAndGet()))));
            }

            List<Results> results = tasks.stream().map(task -> task.start(10)).toList();

            assertThat(results).allSatisfy(each -> assertThat(each.toRows()).hasSize(10 * rows));
            assertThat(busy.gauges().driverCount(DriverState.BLOCKED)).isZero();
        }
    }

    /** Does something at random before each row, and fails if two threads are ever inside it. */
    private static final class Meddler extends Numbers {
        private final List<Task> tasks;
        private final SplittableRandom random;
        private final AtomicBoolean entered = new AtomicBoolean();
        private CompletableFuture<?> wait = CompletableFuture.completedFuture(null);

        Meddler(OperatorContext context, int rows, List<Task> tasks, long seed) {
            super(context, rows);
            this.tasks = tasks;
            this.random = new SplittableRandom(seed);
        }

        @Override
        public Blocked isBlocked() {
            return wait.isDone() ? null : Blocked.of(BlockingReason.OTHER, wait);
        }

        @Override
        public Batch getOutput() {
            assertThat(entered.getAndSet(true)).isFalse();
            Task victim = tasks.get(random.nextInt(tasks.size()));
            switch (random.nextInt(8)) {
                case 0, 1 ->
                    wait = CompletableFuture.runAsync(
                            Thread::yield, context.task().blockingExecutor());
                case 2 -> victim.requestYield();
                case 3 -> wait = victim.pause().thenRun(victim::resume);
                case 4 -> context.task().suspend(() -> context.task().suspend(victim::stats));
                case 5 ->
                    context.task()
                            .suspend(
                                    () -> victim.pause().thenRun(victim::resume).get());
                default -> {}
            }
            entered.set(false);
            return super.getOutput();
        }
    }
}
