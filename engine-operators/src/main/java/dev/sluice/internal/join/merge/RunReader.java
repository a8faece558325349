package dev.sluice.internal.join.merge;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.exchange.BlockStreams;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.text.Sizes;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Cuts a merge join's build side into {@link Runs}. It keeps a block's last run until it has seen that run's end. One thread. */
final class RunReader implements AutoCloseable {
    private final OperatorContext context;
    private final Pool pool;
    private final JoinColumns columns;
    private final BlockStreams source;
    private final SortedInput input;
    private final RowStore openRun;

    /** A block that waits for memory. */
    private @Nullable Block waiting;

    RunReader(OperatorContext context, JoinColumns columns, BlockStreams source) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.columns = columns;
        this.source = source;
        this.input = new SortedInput("build", columns.storedType, columns.storedKeyChannels);
        this.openRun = new RowStore(pool, columns.storedType);
    }

    @Nullable
    Blocked await() {
        return waiting != null ? null : source.await(0);
    }

    /** Reads at most a block, and hands over the runs that it completes, if any. */
    @Nullable
    Runs poll() {
        Block rows = waiting != null ? waiting : take();
        if (rows == null) {
            return source.isDrained(0) && context.reserve(openRun.rowCount()) ? lastRun() : null;
        }
        checkRunFits(rows);
        // Each row may also get a byte that says whether it matched.
        if (!context.reserve(openRun.bytesToAppend(rows) + openRun.rowCount() + rows.rowCount())) {
            return null;
        }
        waiting = null;
        context.reportProgress();
        try (rows) {
            return add(rows);
        }
    }

    @Override
    public void close() {
        if (waiting != null) {
            waiting.close();
        }
        openRun.close();
        input.close();
    }

    /** The top quarter of a limit is for batches, so a run that needs it would fail a little later, and less clearly. */
    private void checkRunFits(Block rows) {
        long limit = context.task().memoryLimit();
        if (openRun.bytes() > limit / 2 && openRun.bytes() + openRun.bytesToAppend(rows) > limit - limit / 4) {
            throw new SluiceException(
                    ErrorCode.MEMORY_LIMIT,
                    "a merge join holds all the build rows of one key, and " + openRun.rowCount()
                            + " with equal keys already take " + Sizes.format(openRun.bytes()) + " of the "
                            + Sizes.format(limit) + " limit. Use join, which spills them, or swap the sides.");
        }
    }

    private @Nullable Block take() {
        try (Block block = source.take(0)) {
            waiting = block == null ? null : block.project(columns.storedType, columns.buildChannels);
            return waiting;
        }
    }

    private @Nullable Runs add(Block rows) {
        input.advance(rows);
        int carried = openRun.rowCount();
        int carriedRuns = carried > 0 ? 1 : 0;
        if (carriedRuns + input.runCount() < 2) {
            openRun.append(rows);
            return null;
        }
        int[] starts = new int[carriedRuns + input.runCount()];
        for (int run = 0; run < input.runCount(); run++) {
            starts[carriedRuns + run] = carried + input.runStart(run);
        }
        int lastStart = input.runStart(input.runCount() - 1);
        append(rows, 0, lastStart);
        Runs complete = new Runs(pool, columns, openRun.finish(), starts, false);
        try {
            append(rows, lastStart, rows.rowCount());
            return complete;
        } catch (RuntimeException | Error e) {
            complete.close();
            throw e;
        }
    }

    private Runs lastRun() {
        int[] starts = openRun.rowCount() == 0 ? new int[] {0} : new int[] {0, openRun.rowCount()};
        context.reportProgress();
        return new Runs(pool, columns, openRun.finish(), starts, true);
    }

    private void append(Block rows, int from, int to) {
        try (Block slice = rows.slice(from, to - from)) {
            openRun.append(slice);
        }
    }
}
