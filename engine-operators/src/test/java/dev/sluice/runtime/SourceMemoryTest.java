package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.PlanBuilder.scan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Memory that a source charges for buffers of its own. */
class SourceMemoryTest {
    private static final RowType TYPE = RowType.of("n", Type.BIGINT);
    private static final int LIMIT = 4 << 20;
    private static final int BATCHES = 128;
    private static final long[] VALUES = LongStream.range(0, 4096).toArray();

    @Test
    void aSortSpillsForWhatASourceSaysThatItNeeds() {
        Table table = table(scan -> new BatchSource() {
            private int given;

            @Override
            public long neededBytes() {
                return given % 16 == 15 ? LIMIT / 2 : 0;
            }

            @Override
            public @Nullable Batch next() {
                try (MemoryCharge page = scan.memory().charge(neededBytes())) {
                    if (given++ == BATCHES) {
                        return null;
                    }
                    Column values = Column.ofLongs(scan.memory(), Type.BIGINT, VALUES, null, VALUES.length);
                    return Batch.of(TYPE, VALUES.length, List.of(values));
                }
            }
        });
        TaskOptions tight = TaskOptions.builder().memoryLimit(LIMIT).build();
        AtomicLong rows = new AtomicLong();
        try (Engine engine = Engine.create();
                Task task = engine.newTask(scan(table).orderBy(asc("n")).build(), tight)) {
            task.forEach(batch -> rows.addAndGet(batch.rowCount()));
        }
        assertThat(rows).hasValue((long) BATCHES * VALUES.length);
    }

    @Test
    void aReadThatOutlivesItsTaskOnTheHostsExecutorIsNoLeak() throws Exception {
        Table table = table(scan -> {
            scan.task().blockingExecutor().execute(scan.memory().charge(1000)::close);
            return () -> null;
        });
        Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();
        Engine engine = Engine.builder().blockingExecutor(jobs::add).build();
        try (Task task = engine.newTask(scan(table).build())) {
            assertThat(task.toRows()).isEmpty();
        }

        FutureTask<Boolean> closing = new FutureTask<>(engine::close, true);
        Thread closer = new Thread(closing);
        closer.start();
        while (!closing.isDone() && !waitsOnAMonitor(closer)) {
            Thread.onSpinWait();
        }
        jobs.forEach(Runnable::run);
        assertThat(closing.get()).isTrue();
    }

    private static boolean waitsOnAMonitor(Thread thread) {
        return thread.getState() == Thread.State.TIMED_WAITING && LockSupport.getBlocker(thread) == null;
    }

    private static Table table(Function<ScanContext, BatchSource> sources) {
        return new Table() {
            @Override
            public RowType rowType() {
                return TYPE;
            }

            @Override
            public TableSnapshot snapshot() {
                return (split, scan) -> sources.apply(scan);
            }
        };
    }
}
