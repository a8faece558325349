package dev.sluice.runtime;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A table of one BIGINT column, whose splits each give 0, 1, 2 and so on and then end, wait or fail. */
final class ScriptedTable implements Table {
    static final RowType TYPE = RowType.of("n", Type.BIGINT);
    private static final CompletableFuture<Void> NOW = CompletableFuture.completedFuture(null);

    /** A split of {@code rows} rows, one to a batch, which waits for one future before them and for another after. */
    record Script(CompletableFuture<?> before, long rows, CompletableFuture<?> after) implements Split {}

    private final Supplier<SplitSource> splits;
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicReference<MemoryPool> memory = new AtomicReference<>();

    ScriptedTable(Script... splits) {
        this(() -> SplitSource.of(List.of(splits)));
    }

    ScriptedTable(Supplier<SplitSource> splits) {
        this.splits = splits;
    }

    static Script rows(long count) {
        return new Script(NOW, count, NOW);
    }

    static Script endless() {
        return rows(Long.MAX_VALUE);
    }

    static Script rowsAfter(CompletableFuture<?> gate, long count) {
        return new Script(gate, count, NOW);
    }

    static Script rowsThen(long count, CompletableFuture<?> end) {
        return new Script(NOW, count, end);
    }

    /** How many snapshots and sources are open. */
    int openResources() {
        return open.get();
    }

    /** A batch in the pool of the last scan, as a read that is still in flight would make it. */
    Batch allocate(long value) {
        return batch(memory.get(), value);
    }

    @Override
    public RowType rowType() {
        return TYPE;
    }

    @Override
    public TableSnapshot snapshot() {
        open.incrementAndGet();
        return new TableSnapshot() {
            @Override
            public SplitSource splits(ScanContext scan) {
                return splits.get();
            }

            @Override
            public BatchSource open(Split split, ScanContext scan) {
                open.incrementAndGet();
                memory.set(scan.memory());
                return new Source((Script) split, scan.memory());
            }

            @Override
            public void close() {
                open.decrementAndGet();
            }
        };
    }

    private static Batch batch(MemoryPool pool, long value) {
        Vector column = FixedVector.ofLongs(Pool.of(pool), Type.BIGINT, new long[] {value}, null, 1);
        return Batches.wrap(new Block(TYPE, new Vector[] {column}, 1));
    }

    private final class Source implements BatchSource {
        private final Script script;
        private final MemoryPool pool;
        private long given;

        Source(Script script, MemoryPool pool) {
            this.script = script;
            this.pool = pool;
        }

        @Override
        public CompletableFuture<?> isBlocked() {
            CompletableFuture<?> gate = given == script.rows() ? script.after() : script.before();
            return gate.isDone() && !gate.isCompletedExceptionally() ? null : gate;
        }

        @Override
        public Batch next() {
            return given == script.rows() ? null : batch(pool, given++);
        }

        @Override
        public void close() {
            open.decrementAndGet();
        }
    }
}
