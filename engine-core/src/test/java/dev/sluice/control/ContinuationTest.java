package dev.sluice.control;

import static dev.sluice.control.Sources.acting;
import static dev.sluice.fixture.Nodes.endless;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fixture.TestEngine;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is chained to a task's futures runs outside its lock, so it may call the task. Re-entering the lock is asserted. */
class ContinuationTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final List<CompletableFuture<TaskState>> seen = new ArrayList<>();
    private Task task;

    @Test
    void ofTheEnd() {
        task = engine.stepped(endless());
        task.start(2);
        callTaskAfter(task.stateChange());
        callTaskAfter(task.completion());

        task.cancel();

        assertSeen(TaskState.CANCELED, TaskState.CANCELED);
    }

    @Test
    void ofAPauseThatIsReached() {
        task = engine.stepped(acting(1, context -> callTaskAfter(task.pause())));
        task.start(1);

        engine.runUntilIdle();

        assertSeen(TaskState.RUNNING);
    }

    @Test
    void ofAPauseThatIsOvertakenAndOfTheCancellationSignal() {
        task = engine.stepped(acting(1, context -> {
            callTaskAfter(task.pause());
            callTaskAfter(context.whenCancelled());
            task.cancel();
        }));
        task.start(1);

        engine.runUntilIdle();

        assertSeen(TaskState.CANCELED, TaskState.CANCELED);
    }

    private void callTaskAfter(CompletableFuture<?> future) {
        seen.add(future.thenApply(ignored -> task.stats().state()));
    }

    private void assertSeen(TaskState... states) {
        assertThat(seen).map(state -> state.getNow(null)).containsExactly(states);
    }
}
