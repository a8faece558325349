package dev.sluice.observing;

import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.operator.BlockingReason.SOURCE;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.fixture.TestEngine;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import dev.sluice.task.TaskStats;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EngineViewTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void tasksAreListedFromCreationToCompletion() {
        Task first = engine.stepped(numbers(1));
        Task second = engine.stepped(numbers(1), TaskOptions.builder().label("report"));
        assertThat(engine.engine().tasks()).containsExactly(first, second);

        first.toRows();

        assertThat(engine.engine().tasks()).containsExactly(second);
        assertThat(second)
                .hasToString("task " + second.id() + " \"" + second.options().label() + "\"");
    }

    @Test
    void gaugesFollowTheDrivers() {
        Map<String, LongSupplier> gauges = engine.engine().gauges().byName();
        engine.stepped(after(new CompletableFuture<>(), SOURCE)).start(3);
        engine.stepped(numbers(1)).start(1);
        Task paused = engine.stepped(numbers(1));
        assertThat(paused.pause()).isCompletedWithValue(true);
        paused.start(2);
        assertThat(gauges.get("sluice.drivers.enqueued").getAsLong()).isEqualTo(4);

        engine.runUntilIdle();

        assertThat(gauges.get("sluice.tasks").getAsLong()).isEqualTo(3);
        assertThat(gauges.get("sluice.drivers.enqueued").getAsLong()).isZero();
        assertThat(gauges.get("sluice.drivers.blocked").getAsLong()).isEqualTo(3);
        assertThat(gauges.get("sluice.drivers.paused").getAsLong()).isEqualTo(2);
        assertThat(gauges.get("sluice.memory.used_bytes").getAsLong()).isPositive();
        assertThat(gauges.get("sluice.memory.limit_bytes").getAsLong()).isEqualTo(64 << 20);
    }

    @Test
    void gaugesComeToRestAfterACancelAFailureAndAClose() {
        Map<String, LongSupplier> gauges = engine.engine().gauges().byName();
        CompletableFuture<Void> broken = new CompletableFuture<>();
        Task canceled = engine.stepped(after(new CompletableFuture<>(), SOURCE));
        canceled.start(1);
        engine.stepped(after(broken, SOURCE)).start(2);
        engine.stepped(after(new CompletableFuture<>(), SOURCE)).start(4);
        engine.stepped(numbers(1)).start(1);
        engine.runUntilIdle();
        assertThat(loadOf(gauges)).containsEntry("sluice.tasks", 4L).containsEntry("sluice.drivers.blocked", 7L);

        canceled.cancel();
        assertThat(loadOf(gauges)).containsEntry("sluice.tasks", 3L).containsEntry("sluice.drivers.blocked", 6L);
        broken.completeExceptionally(new IllegalStateException());
        engine.runUntilIdle();
        assertThat(loadOf(gauges)).containsEntry("sluice.tasks", 2L).containsEntry("sluice.drivers.blocked", 4L);
        engine.engine().close();
        assertThat(loadOf(gauges)).containsOnlyKeys("sluice.memory.peak_bytes", "sluice.memory.limit_bytes");
    }

    @Test
    void neitherTheEngineNorKeptStatsHoldACompleteTask() {
        List<TaskStats> kept = new CopyOnWriteArrayList<>();
        try (Engine own =
                Engine.builder().onCompletion(task -> kept.add(task.stats())).build()) {
            WeakReference<Task> complete = new WeakReference<>(runUnclosed(own));

            for (int i = 0; i < 20 && complete.get() != null; i++) {
                System.gc();
            }

            assertThat(complete.get()).isNull();
            assertThat(kept).singleElement().extracting(TaskStats::state).isEqualTo(TaskState.FINISHED);
        }
    }

    @Test
    void anotherThreadCanWatchTheEngineWhileAListenerRuns() {
        Engine[] own = new Engine[1];
        Consumer<Task> listener = task -> heard.add(CompletableFuture.supplyAsync(() -> {
                    return task.stats().state() + " " + task.progress().orElseThrow() + " "
                            + loadOf(own[0].gauges().byName()).get("sluice.tasks");
                })
                .orTimeout(1, MINUTES)
                .join());
        own[0] = Engine.builder().onCompletion(listener).build();
        try (Engine watched = own[0]) {
            watched.newTask(numbers(2)).start(2).toRows();
        }

        assertThat(heard).containsExactly("FINISHED 1.0 1");
    }

    @Test
    void aListenerHearsOnceOfEachTaskHoweverItEnds() {
        try (Engine own = Engine.builder()
                .onCompletion(task -> heard.add(task.id() + " " + task.stats().state()))
                .build()) {
            own.newTask(numbers(2)).start(2).toRows();
            Task aborted = own.newTask(numbers(1));
            aborted.abort(new IllegalStateException());
            aborted.close();
            Task failed = own.newTask(source(context -> null));
            assertThatThrownBy(failed::toRows).isInstanceOf(SluiceException.class);
            own.newTask(after(new CompletableFuture<>(), SOURCE)).start(2);
        }

        assertThat(heard).containsExactly("1 FINISHED", "2 ABORTED", "3 FAILED", "4 CANCELED");
    }

    @Test
    void aListenerThatThrowsOrClosesTheTaskHarmsNothingAndSeesFinalStats() {
        try (Engine own = Engine.builder()
                        .onCompletion(task -> {
                            throw new AssertionError("a broken listener");
                        })
                        .onCompletion(Task::close)
                        .onCompletion(task -> heard.add(task.stats().toJson()))
                        .build();
                Task task = own.newTask(numbers(2))) {
            assertThat(task.start(1).toRows()).hasSize(2);

            assertThat(heard).containsExactly(task.stats().toJson());
        }
    }

    private static Task runUnclosed(Engine engine) {
        Task task = engine.newTask(numbers(2), TaskOptions.builder().trace(true).build());
        task.toRows();
        return task;
    }

    /** The gauges that are not zero. */
    private static Map<String, Long> loadOf(Map<String, LongSupplier> gauges) {
        Map<String, Long> load = new HashMap<>();
        gauges.forEach((name, gauge) -> load.put(name, gauge.getAsLong()));
        load.values().removeIf(value -> value == 0);
        return load;
    }
}
