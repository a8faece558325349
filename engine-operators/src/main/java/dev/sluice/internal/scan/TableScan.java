package dev.sluice.internal.scan;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.Split;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.filter.ColumnOrder;
import dev.sluice.internal.filter.Condition;
import dev.sluice.internal.filter.RowSelectors;
import dev.sluice.internal.operator.BlockSlicer;
import dev.sluice.internal.operator.SourceOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import org.jspecify.annotations.Nullable;

/** Takes splits one at a time, cuts what the table gives into batches of the task's size, and filters them. */
final class TableScan extends SourceOperator {
    private final ScanSpec spec;
    private final TableSnapshot snapshot;
    private final Shared<ScanSplits> splits;
    private final ScanRequest request;
    private final int[] outputChannels;
    private final BlockSlicer slicer;
    private final ScanFilters filters;
    private @Nullable SplitReader reader;
    private boolean finished;

    /** What the table allocated for its last batch. If that was more than a batch's bytes, the next is reserved for. */
    private long lastReadBytes;

    /** Whether a source has made this scan wait. Until then the table seems to do no I/O that preloading could hide. */
    private boolean waited;

    TableScan(OperatorContext context, ScanSpec spec, TableSnapshot snapshot, Shared<ScanSplits> splits) {
        super(context);
        this.spec = spec;
        this.snapshot = snapshot;
        this.splits = splits;
        this.request = new ScanRequest(spec, context);
        this.outputChannels = new int[spec.outputType().size()];
        for (int i = 0; i < outputChannels.length; i++) {
            outputChannels[i] = spec.readType().indexOf(spec.outputType().name(i));
        }
        this.filters = new ScanFilters(context);
        this.slicer = new BlockSlicer(context.task());
    }

    @Override
    public void initialize() {
        for (ColumnFilter filter : spec.filters()) {
            if (!isEnforced(filter)) {
                addFilter(filter, false);
            }
        }
        for (ColumnOrder order : spec.orders()) {
            filters.add(order.compile(spec.readType()), false);
        }
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (finished || !slicer.isEmpty()) {
            return null;
        }
        Blocked filterWait = request.await(context);
        if (filterWait != null) {
            return filterWait;
        }
        for (ColumnFilter filter : request.poll(context)) {
            addFilter(filter, true);
        }
        return reader != null ? awaitRows(reader) : nextSplit();
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (slicer.isEmpty() && !read()) {
            return null;
        }
        try (Block rows = slicer.next();
                Block output = rows.project(spec.outputType(), outputChannels)) {
            Block passed = filters.apply(rows, output);
            if (passed.rowCount() > 0) {
                return passed;
            }
            passed.close();
            context.reportProgress();
            return null;
        }
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    protected void release() {
        slicer.close();
        filters.close();
        closeReader();
    }

    private @Nullable Blocked nextSplit() {
        ScanSplits.Next next = context.shared(splits).take(context, this::open);
        reader = next.reader();
        if (reader == null) {
            finished = next.blocked() == null;
            return next.blocked();
        }
        context.count("splits", 1);
        return awaitRows(reader);
    }

    private @Nullable Blocked awaitRows(SplitReader current) {
        Blocked wait = current.isBlocked();
        waited |= wait != null;
        if (waited) {
            context.shared(splits).preload(context, this::open);
        }
        return wait;
    }

    private SplitReader open(Split split) {
        return new SplitReader(spec, snapshot, split, request);
    }

    /** Returns whether there are now rows to give. */
    private boolean read() {
        if (reader == null || !makeRoom(reader)) {
            return false;
        }
        long before = allocatedBytes();
        Block block = reader.next();
        // What the source keeps for itself, such as a page that it decodes many batches from, is not needed again.
        lastReadBytes = block == null ? 0 : Math.min(allocatedBytes() - before, 2 * block.bytes());
        if (block == null) {
            closeReader();
            context.reportSplitRead();
        } else {
            context.count("rowsRead", block.rowCount());
            slicer.set(block);
        }
        if (slicer.isEmpty()) {
            context.reportProgress();
        }
        return !slicer.isEmpty();
    }

    private boolean makeRoom(SplitReader current) {
        long bytes =
                Math.max(current.neededBytes(), lastReadBytes > context.task().batchBytes() ? lastReadBytes : 0);
        if (bytes == 0) {
            return true;
        }
        if (!context.reserve(bytes)) {
            return false;
        }
        if (!current.memory().equals(pool)) {
            // The source cannot draw on this pool's reservation, so it is left the room that was made.
            pool.releaseReservation();
        }
        return true;
    }

    private long allocatedBytes() {
        return pool.usedBytes() - pool.reservedBytes();
    }

    private boolean isEnforced(ColumnFilter filter) {
        try {
            return snapshot.enforces(filter);
        } catch (Exception e) {
            throw Failures.at("table " + spec.tableName(), SOURCE_FAILED, e);
        }
    }

    private void addFilter(ColumnFilter filter, boolean optional) {
        int channel = spec.readType().indexOf(filter.column());
        filters.add(
                Condition.on(channel, RowSelectors.of(filter, spec.readType().type(channel), pool)), optional);
    }

    private void closeReader() {
        SplitReader closing = reader;
        reader = null;
        if (closing != null) {
            closing.close();
        }
    }
}
