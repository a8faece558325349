package dev.sluice.task;

import dev.sluice.batch.Batch;
import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan. Whoever made it closes it. Thread-safe; implemented by the engine.
 *
 * <p>A task runs either <em>serially</em>, on the thread that calls {@link #next}, {@link #poll}, {@link #forEach} or
 * {@link #toRows}, or <em>in parallel</em>, on the engine's threads, after {@link #start}. The first such call decides,
 * and compiles the plan. However the task fails, the error is thrown to whoever reads its rows.
 */
public interface Task extends AutoCloseable {
    /** The most drivers that a pipeline can have. */
    int MAX_DRIVERS = 1024;

    /**
     * Runs the task until it has a batch, which the caller closes, and waits if all drivers are blocked. Returns null only
     * if the task finished; any other end is thrown. An interrupt cancels the task.
     */
    @Nullable
    Batch next();

    /** Like {@link #next}, but it answers where that would wait. */
    Poll poll();

    /** Runs the task to its end, lending each batch to {@code action}. If that throws, the task is cancelled. */
    void forEach(Consumer<Batch> action);

    /** Runs the task to its end, and returns every row as a list of Java values. */
    List<List<@Nullable Object>> toRows();

    /** Starts the task on the engine's threads, with at most {@code maxDrivers} for each pipeline. It never waits. */
    Results start(int maxDrivers);

    /**
     * Feeds the plan node with this split input, before or after the start. If the task or that node has ended, the split
     * is {@linkplain Split#discard discarded}. If this throws, the split is still the caller's.
     */
    void addSplit(String input, Split split);

    /** Like {@link #addSplit(String, Split)}, but it does nothing if this input has had a split with the same id. */
    void addSplit(String input, Split split, long sequenceId);

    /** Feeds one group of a {@linkplain dev.sluice.plan.PlanFragment#grouped grouped} input. */
    void addSplit(String input, int group, Split split);

    /** Feeds one group, unless this input has had a split with the same id in any group. */
    void addSplit(String input, int group, Split split, long sequenceId);

    /** Lets the plan node with this split input end, in every group, once it has read what it was given. */
    void noMoreSplits(String input);

    /** Says that one group of a grouped input has all its splits. */
    void noMoreSplits(String input, int group);

    /** A copy of the set of groups that have given all their rows, whether or not those have been read. */
    BitSet completedGroups();

    /**
     * Drains the splits added so far: operators give all the rows that they hold, and start afresh with later splits. The
     * future completes once those rows are in the result buffer, and fails with the task's error if that comes first.
     * Until then splits are refused.
     *
     * @throws SluiceException with {@code INVALID_STATE}, if the task is grouped or one of its nodes {@linkplain
     *     dev.sluice.plan.PlanNode#canDrain cannot drain}. The task is not harmed.
     */
    CompletableFuture<Void> barrier();

    /** Ends the task, unless it has ended. It does not wait for drivers that are on a thread to notice. */
    void cancel();

    /** Like {@link #cancel}, with a cause that readers see. */
    void abort(Throwable cause);

    /**
     * Stops every driver after its current call, until {@link #resume}. A task may be paused before it starts, and a second
     * pause joins the first. Results that are already buffered stay readable, and the deadline still runs.
     *
     * @return a future that gives true once no driver is on a thread, or false if the task is resumed or ends before that
     */
    CompletableFuture<Boolean> pause();

    /** Ends the pause, if there is one. A task that is cancelled needs no resume. */
    void resume();

    /** Has the drivers that are on a thread give it up after their current call, and queue for another turn. */
    void requestYield();

    /** A number that no other task of this engine has; errors, logs and stats name the task by it. */
    long id();

    /** What the task was made with, such as its label, its group and the host's attributes. */
    TaskOptions options();

    /** Where the task stands now. It takes no lock. */
    TaskState state();

    /**
     * Gives the final state as soon as it is decided, which may be before {@link #completion}. It never fails, and
     * completing it has no effect on the task.
     */
    CompletableFuture<TaskState> stateChange();

    /**
     * Calls {@code listener} once with the first error if the task fails or is aborted, at once if it already has. It runs on
     * the thread that ends the task, and must not wait.
     */
    void onError(Consumer<SluiceException> listener);

    /** Why the task ended, if it did so without finishing. Later errors are suppressed exceptions of this one. */
    Optional<SluiceException> error();

    /**
     * Gives the final state, once every operator is closed and all memory but that of delivered batches is returned. It
     * never fails, and completing it has no effect on the task.
     */
    CompletableFuture<TaskState> completion();

    /** What the task has done so far; exact once it is complete. It can be asked for after {@link #close}. */
    TaskStats stats();

    /**
     * An estimate from 0 to 1: the part of their splits that the task's scans have read. It never falls, and is 1 only once
     * the task has finished. It is empty until every scan has read a split and knows about how many it has, and stays so
     * for a plan that is still reading from something else, such as an exchange. It never waits.
     */
    OptionalDouble progress();

    /** Cancels the task and waits for its completion. Called from an operator or a callback, it does not wait. */
    @Override
    void close();
}
