package dev.sluice.internal.sort;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * One driver of an order by. It stores its own input, and then works with its peers on the sort of all of theirs or, if
 * the sort has become external, writes its own as runs.
 */
final class SortSink extends BlockOperator {
    private final SharedSort shared;
    private final SortBuffer buffer;
    private final RunWriter writer;
    private final SortWorker worker = new SortWorker();
    private boolean contributed;
    private long contributedBytes;

    /** True of the last driver to contribute, until it has the memory to start the sort. */
    private boolean mustStart;

    private boolean wroteAll;
    private volatile boolean holdsLeaf;

    SortSink(OperatorContext context, SortOrder order, SharedSort shared) {
        super(context);
        this.shared = shared;
        this.buffer = new SortBuffer(context, order);
        this.writer = new RunWriter(context, order);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (worker.hasSortedRows()) {
            return shared.output().awaitRoom(worker.position());
        }
        return contributed && !mustStart && !worker.hasLeaf() ? shared.awaitJob() : null;
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block waiting = input();
        if (waiting != null) {
            store(waiting);
        } else if (mustStart && !shared.isExternal()) {
            start();
        } else if (inputEnded()) {
            work();
            context.reportProgress();
        }
        return null;
    }

    /** A sort becomes external before its jobs are finished, so they are looked at first. */
    @Override
    public boolean isFinished() {
        return !worker.hasLeaf() && shared.jobs().isFinished() && (wroteAll || !shared.isExternal());
    }

    /** The rows of a sort in memory are freed by finishing it, so they count only for a driver that can help with that. */
    @Override
    public long spillableBytes() {
        if (!shared.hasStarted()) {
            return super.spillableBytes();
        }
        return holdsLeaf || shared.jobs().hasQueued() ? shared.bytesPerDriver() : 0;
    }

    @Override
    protected long bytesToSpill() {
        return buffer.bytes() + contributedBytes + writer.bytes();
    }

    @Override
    protected boolean spillStep() {
        if (!shared.hasStarted() && bytesToSpill() == 0) {
            return false;
        }
        if (shared.tryMakeExternal()) {
            return writeRuns();
        }
        if (!worker.hasLeaf() && !shared.jobs().hasQueued()) {
            return false;
        }
        shared.output().overflowToDisk(context);
        sortWithPeers();
        return true;
    }

    @Override
    protected void release() {
        buffer.close();
        writer.close();
    }

    private void store(Block block) {
        if (writer.prepareFor(buffer.rowCount()) && buffer.tryAppend(block)) {
            takeInput().close();
            context.reportProgress();
        }
    }

    private void start() {
        if (context.reserve(shared.bytesToStart())) {
            mustStart = false;
            shared.start(pool);
            context.reportProgress();
        }
    }

    private void work() {
        if (!contributed) {
            StoredRows rows = buffer.finish();
            contributed = true;
            contributedBytes = rows.bytes();
            mustStart = shared.contribute(context.driverIndex(), rows);
            pool.releaseReservation();
        } else if (shared.hasStarted()) {
            sortWithPeers();
        } else if (shared.isExternal() && !wroteAll && !writeRuns()) {
            wroteAll = true;
            shared.finishWriting();
        }
    }

    private void sortWithPeers() {
        writer.dropScratch();
        if (worker.hasSortedRows()) {
            int position = worker.position();
            shared.addOutput(
                    position,
                    worker.nextBlock(pool, Long.MAX_VALUE, context.task().batchBytes()),
                    pool);
        } else {
            worker.step(shared.jobs());
            shared.wakePeers();
        }
        holdsLeaf = worker.hasLeaf();
    }

    /** Takes a step of writing the rows that this driver has so far; returns whether there is more to do. */
    private boolean writeRuns() {
        if (writer.isWriting()) {
            writer.step(shared.runs());
            return true;
        }
        StoredRows rows = buffer.rowCount() > 0 ? buffer.finish() : shared.withdraw(context.driverIndex());
        if (rows == null) {
            writer.dropScratch();
            return false;
        }
        contributedBytes = 0;
        writer.begin(rows);
        return true;
    }
}
