package dev.sluice.formats.internal.write;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.error.ErrorCode.WRITE_FAILED;
import static java.util.Objects.requireNonNull;

import dev.sluice.error.SluiceException;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.Commit;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A stream that never waits: its bytes queue, charged, for a job on the blocking executor that puts them in a {@link
 * StagedFile}. It takes whatever it is given, and tells its one writer to wait afterwards.
 *
 * <p>At most one job runs. It holds {@code diskLock} whenever it has a chunk or touches the file, so a discard that has
 * taken that lock has seen the last of both. No driver takes it.
 */
final class FileSink extends OutputStream implements Commit {
    private static final int MIN_CHUNK_BYTES = 4 << 10;
    private static final int MAX_CHUNK_BYTES = 128 << 10;
    private static final long MAX_QUEUED_BYTES = 4 << 20;
    private static final int QUEUES_IN_MEMORY_LIMIT = 32;

    private enum Stage {
        ABSENT,
        OPEN,
        WHOLE,
        DISCARDED
    }

    private record Chunk(ByteBuffer bytes, MemoryCharge charge) {}

    private final StagedFile file;
    private final TaskContext task;
    private final long maxQueuedBytes;
    private final Object diskLock = new Object();
    private final Object queueLock = new Object();
    private final Signal changed;

    /** Written under the disk lock. */
    private volatile Stage stage = Stage.ABSENT;

    // The writer's.
    private @Nullable MemoryPool memory;
    private @Nullable Chunk filling;
    private long size;

    // Guarded by the queue lock.
    private final Queue<Chunk> queue = new ArrayDeque<>();
    private long queuedBytes;
    private boolean ended;
    private boolean hasJob;
    private @Nullable SluiceException failure;

    FileSink(StagedFile file, TaskContext task) {
        this.file = file;
        this.task = task;
        this.maxQueuedBytes = Math.min(MAX_QUEUED_BYTES, task.memoryLimit() / QUEUES_IN_MEMORY_LIMIT);
        this.changed = task.newSignal(queueLock);
    }

    /** Has the file made, so that a bad path is found before any rows are. */
    void start(MemoryPool pool) {
        memory = pool;
        submit(null, false);
    }

    /** What to wait for: the file's making, room in the queue or, after {@link #end}, the disk. Throws what a job met. */
    @Nullable
    Blocked isBlocked() {
        synchronized (queueLock) {
            if (failure != null) {
                throw failure;
            }
            boolean ready = ended ? stage == Stage.WHOLE : stage == Stage.OPEN && queuedBytes <= maxQueuedBytes;
            return ready ? null : Blocked.of(BlockingReason.CONSUMER, changed.next());
        }
    }

    @Override
    public void write(int value) {
        room().put((byte) value);
        size++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            ByteBuffer room = room();
            int count = Math.min(room.remaining(), length - done);
            room.put(bytes, offset + done, count);
            done += count;
        }
        size += length;
    }

    void end() {
        submitFilling(true);
    }

    long size() {
        return size;
    }

    @Override
    public void commit() {
        synchronized (diskLock) {
            if (stage != Stage.WHOLE) {
                throw new SluiceException(
                        INVALID_PLAN,
                        "the write was stopped before its last row, since nothing read its count."
                                + " Make it the plan's last step.");
            }
            try {
                file.publish();
            } catch (IOException | RuntimeException e) {
                throw failed(e);
            }
        }
    }

    @Override
    public void discard() {
        synchronized (diskLock) {
            stage = Stage.DISCARDED;
            if (filling != null) {
                filling.charge.close();
            }
            synchronized (queueLock) {
                queue.forEach(chunk -> chunk.charge.close());
                queue.clear();
            }
            try {
                file.delete();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private ByteBuffer room() {
        if (filling != null && !filling.bytes.hasRemaining()) {
            submitFilling(false);
        }
        if (filling == null) {
            int bytes = (int) Math.max(MIN_CHUNK_BYTES, Math.min(MAX_CHUNK_BYTES, maxQueuedBytes / 4));
            MemoryCharge charge = requireNonNull(memory).charge(bytes);
            filling = new Chunk(ByteBuffer.allocate(bytes), charge);
        }
        return filling.bytes;
    }

    private void submitFilling(boolean last) {
        Chunk chunk = filling;
        filling = null;
        submit(chunk, last);
    }

    private void submit(@Nullable Chunk chunk, boolean last) {
        synchronized (queueLock) {
            if (chunk != null) {
                queue.add(chunk);
                queuedBytes += chunk.bytes.capacity();
            }
            ended = last;
            if (hasJob) {
                return;
            }
            hasJob = true;
        }
        try {
            task.blockingExecutor().execute(this::work);
        } catch (RejectedExecutionException e) {
            throw new SluiceException(REJECTED, "the blocking executor refused to write " + file, e);
        }
    }

    /** After a failure {@code hasJob} stays set, so that no other job starts. */
    private void work() {
        boolean more = true;
        while (more && !task.isCancelled()) {
            try {
                more = step();
            } catch (IOException | RuntimeException | Error e) {
                more = false;
                synchronized (queueLock) {
                    failure = failed(e);
                }
            }
            changed.fire();
        }
    }

    /** Returns whether there may be more to do. */
    private boolean step() throws IOException {
        synchronized (diskLock) {
            if (stage == Stage.ABSENT) {
                file.create();
                stage = Stage.OPEN;
            }
            if (stage != Stage.OPEN) {
                return false;
            }
            Chunk chunk;
            synchronized (queueLock) {
                chunk = queue.poll();
                if (chunk == null && !ended) {
                    hasJob = false;
                    return false;
                }
            }
            if (chunk == null) {
                file.force();
                stage = Stage.WHOLE;
                return false;
            }
            try (MemoryCharge ignored = chunk.charge) {
                file.append(chunk.bytes.flip());
            }
            synchronized (queueLock) {
                queuedBytes -= chunk.bytes.capacity();
            }
            return true;
        }
    }

    private SluiceException failed(Throwable cause) {
        return cause instanceof SluiceException coded
                ? coded
                : new SluiceException(WRITE_FAILED, "could not write " + file, cause);
    }
}
