package dev.sluice.exchange;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.output.Fetched;
import dev.sluice.internal.output.OutputBuffer;
import dev.sluice.internal.task.FragmentTask;
import dev.sluice.memory.MemoryPool;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The outputs of some tasks, by name. It is the transport for readers in the same process, which share its pages without
 * a copy, and it is what a server exposes to readers elsewhere. Its maker closes it, after its tasks. Thread-safe.
 *
 * <p>A reader may ask for a name before there is a task of that name. A name, and how its task ended, is remembered until
 * it is {@linkplain #remove removed}.
 */
public final class OutputBuffers implements ExchangeTransport, AutoCloseable {
    private static final int MAX_NAMES = 100_000;

    // Guarded by this.
    private final Map<String, OutputBuffer> buffers = new HashMap<>();
    private final Set<String> claimed = new HashSet<>();
    private boolean closed;

    private OutputBuffers() {}

    /** A set with no names yet, for the caller to close. */
    public static OutputBuffers create() {
        return new OutputBuffers();
    }

    /** Like {@link #newTask(Engine, String, PlanFragment, TaskOptions)}, ungrouped and with the default options. */
    public Task newTask(Engine engine, String name, PlanNode plan) {
        return newTask(engine, name, PlanFragment.of(plan), TaskOptions.defaults());
    }

    /**
     * Makes a task whose plan ends in an output to other tasks, which read it under {@code name}. The caller starts and
     * closes it. If it ends before its readers do, even without having started, they fail with its error as the cause.
     */
    public Task newTask(Engine engine, String name, PlanFragment fragment, TaskOptions options) {
        OutputBuffer buffer = claim(name);
        Task task;
        try {
            task = engine.newTask(
                    fragment,
                    options.toBuilder().attribute(OutputBuffer.class, buffer).build());
        } catch (RuntimeException e) {
            buffer.fail(ended(name, e));
            throw e;
        }
        // A driver that waits for a source or a peer never looks at the buffer, so the task itself is told.
        buffer.onReleased(((FragmentTask) task)::finishEarly);
        var unused = task.completion()
                .thenRun(() -> buffer.fail(ended(name, task.error().orElse(null))));
        return task;
    }

    /** Like {@link #fetch(PageRequest)}: the pages stay charged to their producer, unless it had spilled them. */
    @Override
    public CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory) {
        return answer(request, memory instanceof Pool pool ? pool : null);
    }

    /**
     * Answers as {@link ExchangeTransport#fetch} says, perhaps on a driver's thread, where a continuation must not wait. A
     * request that arrives after a later one fails, and changes nothing. Cancelling the future withdraws the request,
     * and loses no page.
     */
    public CompletableFuture<Pages> fetch(PageRequest request) {
        return answer(request, null);
    }

    private CompletableFuture<Pages> answer(PageRequest request, @Nullable Pool memory) {
        CompletableFuture<Pages> answer = new CompletableFuture<>();
        OutputBuffer buffer = buffer(request.producer());
        CompletableFuture<Fetched> fetch = buffer.fetch(
                request.destination(), request.firstPage(), request.maxBytes(), request.isUrgent(), memory);
        var unused = fetch.whenComplete((fetched, error) -> {
            if (error != null) {
                answer.completeExceptionally(error);
            } else if (!answer.complete(Pages.of(fetched.pages(), fetched.nextPageBytes(), fetched.last()))) {
                fetched.close();
            }
        });
        var unusedToo = answer.whenComplete((pages, error) -> {
            if (!fetch.isDone()) {
                buffer.withdraw(request.destination(), fetch);
            }
        });
        return answer;
    }

    @Override
    public void release(String producer, int destination) {
        OutputBuffer buffer;
        synchronized (this) {
            if (closed) {
                return;
            }
            buffer = buffer(producer);
        }
        buffer.release(destination);
    }

    /** Forgets a name, which can then be used again. Its task and its waiting readers fail, if it still has any. */
    public void remove(String name) {
        OutputBuffer buffer;
        synchronized (this) {
            buffer = buffers.remove(name);
            claimed.remove(name);
        }
        if (buffer != null) {
            buffer.fail(new SluiceException(EXCHANGE_FAILED, "the output \"" + name + "\" was removed"));
        }
    }

    /** Removes every name, and refuses new tasks and fetches. */
    @Override
    public void close() {
        List<String> names;
        synchronized (this) {
            closed = true;
            names = List.copyOf(buffers.keySet());
        }
        names.forEach(this::remove);
    }

    private synchronized OutputBuffer claim(String name) {
        OutputBuffer buffer = buffer(Objects.requireNonNull(name, "name"));
        if (!claimed.add(name)) {
            throw new SluiceException(INVALID_ARGUMENT, "there is already a task with the output \"" + name + "\"");
        }
        return buffer;
    }

    private synchronized OutputBuffer buffer(String name) {
        if (closed) {
            throw new SluiceException(USE_AFTER_CLOSE, "these output buffers are closed");
        }
        if (buffers.size() == MAX_NAMES && !buffers.containsKey(name)) {
            throw new SluiceException(
                    LIMIT_EXCEEDED, "output buffers remember " + MAX_NAMES + " names. Remove those of ended tasks.");
        }
        return buffers.computeIfAbsent(name, OutputBuffer::new);
    }

    private static SluiceException ended(String name, @Nullable Throwable cause) {
        return new SluiceException(
                EXCHANGE_FAILED, "the producer \"" + name + "\" ended without sending all rows", cause);
    }
}
