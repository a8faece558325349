package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.task.TaskState.CANCELED;
import static dev.sluice.task.TaskState.FAILED;
import static dev.sluice.task.TaskState.FINISHED;
import static dev.sluice.task.TaskState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.Commit;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Poll;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The blocking executor is a queue here, so that a test can act between a job's posting and its run. */
class CommitTest {
    private static final PlanBuilder ROWS =
            PlanBuilder.values(RowType.of("n", Type.INTEGER), List.of(List.of(1), List.of(0)));

    private final Queue<Runnable> blocking = new ArrayDeque<>();
    private final List<String> calls = new ArrayList<>();
    private boolean refusing;
    private Runnable duringCommit = () -> {};
    private Runnable duringDiscard = () -> {};

    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine(job -> {
        if (refusing) {
            throw new RejectedExecutionException();
        }
        blocking.add(job);
    });

    @AfterEach
    void letTasksComplete() {
        refusing = true;
        runBlockingJobs();
    }

    @Test
    void theReaderSeesTheEndOnlyAfterTheCommit() {
        Task task = readAll(ROWS.then(Committing::new));
        assertThat(task.state()).isEqualTo(RUNNING);
        assertThat(calls).isEmpty();
        Poll.Blocked wait = (Poll.Blocked) task.poll();

        runBlockingJobs();

        assertThat(wait.future()).isDone();
        assertThat(task.poll()).isInstanceOf(Poll.Done.class);
        assertThat(task.completion()).isCompletedWithValue(FINISHED);
        assertThat(calls).containsExactly("commit");
    }

    @Test
    void aCancelOrAnAbortLosesOnceTheCommitIsPosted() {
        Task task = readAll(ROWS.then(Committing::new));
        duringCommit = task::close;

        task.cancel();
        task.abort(new IllegalStateException());
        runBlockingJobs();

        assertThat(task.completion()).isCompletedWithValue(FINISHED);
        assertThat(task.error()).isEmpty();
        assertThat(calls).containsExactly("commit");
    }

    @Test
    void aCancelAtAnyStepEitherDiscardsOrLoses() {
        Set<TaskState> outcomes = EnumSet.noneOf(TaskState.class);
        for (int steps = 1; steps < 6; steps++) {
            calls.clear();
            Task task = engine.newTask(ROWS.repartition().then(Committing::new), 2);
            for (int step = 0; step < steps; step++) {
                if (task.poll() instanceof Poll.Ready ready) {
                    ready.batch().close();
                }
            }

            task.cancel();
            assertThat(task.completion()).isNotDone();
            runBlockingJobs();

            TaskState outcome = task.completion().getNow(RUNNING);
            assertThat(calls).containsExactly(outcome == FINISHED ? "commit" : "discard");
            outcomes.add(outcome);
        }
        assertThat(outcomes).containsExactlyInAnyOrder(FINISHED, CANCELED);
    }

    @Test
    void aFailedCommitFailsTheTaskAndIsDiscarded() {
        duringCommit = () -> {
            throw new SluiceException(ErrorCode.WRITE_FAILED, "no room");
        };
        Task task = readAll(ROWS.then(Committing::new));

        runBlockingJobs();

        assertThatThrownBy(task::poll).hasMessageContainingAll("WRITE_FAILED: no room", "commit of #1 Committing");
        assertThat(task.completion()).isCompletedWithValue(FAILED);
        assertThat(calls).containsExactly("commit", "discard");
    }

    @Test
    void aFailedTaskCompletesOnlyAfterItsDiscardEvenIfThatThrows() {
        duringDiscard = () -> {
            throw new IllegalStateException("stuck");
        };
        Task task = readAll(ROWS.project(col("n").dividedBy(col("n")).as("q")).then(Committing::new));
        assertThat(task.state()).isEqualTo(FAILED);
        assertThat(task.completion()).isNotDone();

        runBlockingJobs();

        assertThatThrownBy(task::poll).hasMessageStartingWith("DIVISION_BY_ZERO");
        assertThat(calls).containsExactly("discard");
    }

    @Test
    void anExecutorThatRefusesFailsTheTaskWhichIsStillDiscarded() {
        refusing = true;
        Task task = engine.newTask(ROWS.then(Committing::new));

        assertThatThrownBy(task::toRows).hasMessageStartingWith("REJECTED");
        assertThat(calls).containsExactly("discard");
    }

    @Test
    void aSecondCommitIsRefused() {
        Task task = readAll(ROWS.then(Committing::new).then(Committing::new));

        runBlockingJobs();

        assertThatThrownBy(task::poll).hasMessageContainingAll("INVALID_PLAN", "already commits");
        assertThat(calls).containsExactly("discard");
    }

    private Task readAll(PlanBuilder plan) {
        Task task = engine.newTask(plan);
        while (task.poll() instanceof Poll.Ready ready) {
            ready.batch().close();
        }
        return task;
    }

    private void runBlockingJobs() {
        while (!blocking.isEmpty()) {
            blocking.remove().run();
        }
    }

    private final class Committing implements PlanNode, Commit {
        private final PlanNode source;

        Committing(PlanNode source) {
            this.source = source;
        }

        @Override
        public RowType outputType() {
            return source.outputType();
        }

        @Override
        public List<PlanNode> sources() {
            return List.of(source);
        }

        @Override
        public String label() {
            return "Committing";
        }

        @Override
        public Pipeline addTo(PipelineBuilder builder) {
            builder.commitOnFinish(this);
            return builder.compile(source);
        }

        @Override
        public void commit() {
            calls.add("commit");
            duringCommit.run();
        }

        @Override
        public void discard() {
            calls.add("discard");
            duringDiscard.run();
        }
    }
}
