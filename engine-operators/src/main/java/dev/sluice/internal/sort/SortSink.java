package dev.sluice.internal.sort;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** One driver of an order by. It stores its own input, and then works with its peers on the sort of all of theirs. */
final class SortSink extends BlockOperator {
    private final SharedSort shared;
    private final SortBuffer buffer;
    private final SortWorker worker = new SortWorker();
    private boolean contributed;

    /** Borrowed by the last driver to contribute, until it has the memory to start it. */
    private @Nullable Sorter unstarted;

    SortSink(OperatorContext context, SortOrder order, SharedSort shared) {
        super(context);
        this.shared = shared;
        this.buffer = new SortBuffer(context, order);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (worker.hasSortedRows()) {
            return shared.output().awaitRoom(worker.position());
        }
        return contributed && unstarted == null && !worker.hasLeaf() ? shared.awaitJob() : null;
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block waiting = input();
        if (waiting != null) {
            store(waiting);
        } else if (unstarted != null) {
            start(unstarted);
        } else if (inputEnded()) {
            work();
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return !worker.hasLeaf() && shared.jobs().isFinished();
    }

    @Override
    protected void release() {
        buffer.close();
    }

    private void store(Block block) {
        if (buffer.tryAppend(block)) {
            takeInput().close();
            context.reportProgress();
        }
    }

    private void start(Sorter sorter) {
        if (context.reserve(sorter.bytesToStart())) {
            unstarted = null;
            sorter.start(pool);
            shared.output().expect(sorter.rowCount());
            shared.wakePeers();
            context.reportProgress();
        }
    }

    private void work() {
        if (!contributed) {
            contributed = true;
            unstarted = shared.contribute(buffer.finish());
            pool.releaseReservation();
        } else if (worker.hasSortedRows()) {
            int position = worker.position();
            shared.output().add(position, worker.nextBlock(pool, Long.MAX_VALUE));
        } else {
            worker.step(shared.jobs());
            shared.wakePeers();
        }
    }
}
