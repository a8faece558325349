package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.spill.RowBuffer;
import dev.sluice.internal.join.spill.SpilledRows;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Collects one driver's share of a join's build rows and hands them to the bridge. The last driver to do so chooses and
 * allocates the table; then all fill it together.
 *
 * <p>Once any of them has spilled, all write their rows to the bridge's partitions, and the last makes only the filters.
 */
final class HashBuild extends BlockOperator {
    private enum Stage {
        COLLECTING,
        CHOOSING,
        FILTERING_SPILLED_ROWS,
        FILLING
    }

    private final JoinColumns columns;
    private final JoinBridge bridge;
    private final boolean spills;
    private final RowBuffer buffer;
    private final KeyRanges ranges;

    private Stage stage = Stage.COLLECTING;
    private @Nullable SpilledRows spilledRows;
    private @Nullable Job job;

    HashBuild(OperatorContext context, JoinColumns columns, JoinBridge bridge, boolean spills) {
        super(context);
        this.columns = columns;
        this.bridge = bridge;
        this.spills = spills;
        this.buffer = new RowBuffer(context, columns.storedType);
        this.ranges = new KeyRanges(columns);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (stage != Stage.FILLING || job != null) {
            return null;
        }
        Blocked peers = bridge.builders.await(BlockingReason.PEERS);
        return peers != null ? peers : bridge.jobs.await();
    }

    @Override
    protected @Nullable Block nextOutput() {
        boolean progressed = switch (stage) {
            case COLLECTING -> write() || (inputEnded() ? handIn() : collect());
            case CHOOSING -> bridge.collected.isSpilled() ? endSpilling() : choose();
            case FILTERING_SPILLED_ROWS -> filterSpilledRows();
            case FILLING -> fill();
        };
        if (progressed) {
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return stage == Stage.FILLING && bridge.jobs.hasEnded();
    }

    @Override
    public long spillableBytes() {
        int drivers = context.driverCount();
        return spills ? super.spillableBytes() + (bridge.collected.spillableBytes() + drivers - 1) / drivers : 0;
    }

    @Override
    protected long bytesToSpill() {
        return buffer.bytes();
    }

    @Override
    protected boolean spillStep() {
        if (!spills || (buffer.isEmpty() && bridge.collected.spillableBytes() == 0)) {
            return false;
        }
        bridge.collected.spill();
        return buffer.writeStep(bridge.partitions) || bridge.collected.writeStep(context);
    }

    @Override
    protected void release() {
        buffer.close();
        if (spilledRows != null) {
            spilledRows.close();
        }
    }

    private boolean write() {
        return bridge.collected.isSpilled()
                && (inputEnded() || buffer.shouldWrite())
                && buffer.writeStep(bridge.partitions);
    }

    private boolean collect() {
        Block input = input();
        if (input == null) {
            return false;
        }
        try (Block rows = input.project(columns.storedType, columns.buildChannels)) {
            if (!context.reserve(buffer.bytesToAppend(rows))) {
                return false;
            }
            buffer.append(rows);
            ranges.add(rows);
        }
        takeInput().close();
        return true;
    }

    private boolean handIn() {
        bridge.collected.add(buffer.finish(), ranges);
        stage = bridge.builders.arrive() ? Stage.CHOOSING : Stage.FILLING;
        return true;
    }

    /** Until the table's memory is reserved the rows stay where any driver can spill them. */
    private boolean choose() {
        if (!context.reserve(bridge.collected.bytesToPlan())) {
            return false;
        }
        BuildSide side = bridge.collected.plan(context.task(), pool);
        if (side == null) {
            return true;
        }
        StoredRows rows = side.table().rows();
        JoinFilters filters =
                newFilters(rows.rowCount(), channel -> rows.column(channel).mayHaveNulls());
        if (!context.reserve(side.bytesToAllocate() + filters.bytesToAllocate())) {
            return false;
        }
        if (bridge.collected.handOver()) {
            startFilling(side, filters);
        }
        return true;
    }

    private void startFilling(BuildSide side, JoinFilters filters) {
        bridge.table.adopt(side);
        bridge.adopt(filters);
        if (!columns.keys.isEmpty()) {
            context.count(side.table().kind().label(), 1);
            context.count("filteredKeys", filters.count());
        }
        side.allocate(pool);
        filters.allocate(pool);
        stage = Stage.FILLING;
        bridge.jobs.post(side.sortJobs(), () -> {
            // A filter is one long job, so it starts first.
            List<Job> jobs = new ArrayList<>(filters.fillJobs(side.table().rows()));
            jobs.addAll(side.fillJobs());
            bridge.jobs.post(jobs, () -> {
                side.finish();
                bridge.publish();
            });
        });
    }

    /** A driver that finds the last job taken by a peer has still moved on: it now has something to wait for. */
    private boolean fill() {
        job = job != null ? job : bridge.jobs.take();
        if (job != null && job.step()) {
            job = null;
            bridge.jobs.finishJob();
        }
        return true;
    }

    private boolean endSpilling() {
        if (bridge.collected.writeStep(context)) {
            return true;
        }
        spilledRows = spilledRows != null ? spilledRows : bridge.partitions.allRows();
        JoinFilters filters = newFilters(spilledRows.rowCount(), channel -> true);
        if (!context.reserve(filters.bytesToAllocate())) {
            return false;
        }
        bridge.adopt(filters);
        filters.allocate(pool);
        job = filters.fillJob(spilledRows, pool);
        stage = Stage.FILTERING_SPILLED_ROWS;
        return true;
    }

    private boolean filterSpilledRows() {
        if (Objects.requireNonNull(job).step()) {
            job = null;
            stage = Stage.FILLING;
            bridge.publish();
        }
        return true;
    }

    private JoinFilters newFilters(long rowCount, IntPredicate mayHaveNulls) {
        return new JoinFilters(
                context.task(), columns, bridge.scannedKeys, bridge.collected.ranges, rowCount, mayHaveNulls);
    }
}
