package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.join.table.KeyRange;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Collects one driver's share of a join's build rows and hands them to the bridge. The last driver to do so chooses and
 * allocates the table; then all fill it together.
 */
final class HashBuild extends BlockOperator {
    private enum Stage {
        COLLECTING,
        CHOOSING,
        ALLOCATING,
        FILLING
    }

    private final JoinColumns columns;
    private final Shared<JoinBridge> bridge;
    private final RowStore store;
    private final KeyRange[] ranges;
    private final Decoded keyValues = new Decoded();
    private Stage stage = Stage.COLLECTING;

    /** Borrowed from the bridge. */
    private @Nullable BuildSide chosen;

    private @Nullable Job job;

    HashBuild(OperatorContext context, JoinColumns columns, Shared<JoinBridge> bridge) {
        super(context);
        this.columns = columns;
        this.bridge = bridge;
        this.store = new RowStore(pool, columns.storedType);
        this.ranges = new KeyRange[columns.keys.size()];
        Arrays.fill(ranges, KeyRange.NONE);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (stage != Stage.FILLING || job != null) {
            return null;
        }
        Blocked peers = bridge().builders.await(BlockingReason.PEERS);
        return peers != null ? peers : bridge().jobs.await();
    }

    @Override
    protected @Nullable Block nextOutput() {
        boolean progressed = switch (stage) {
            case COLLECTING -> inputEnded() ? handIn() : collect();
            case CHOOSING -> choose();
            case ALLOCATING -> allocate(Objects.requireNonNull(chosen));
            case FILLING -> fill();
        };
        if (progressed) {
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return stage == Stage.FILLING && bridge().jobs.hasEnded();
    }

    @Override
    protected void release() {
        store.close();
    }

    private boolean collect() {
        Block input = input();
        if (input == null) {
            return false;
        }
        try (Block rows = input.project(columns.storedType, columns.buildChannels)) {
            if (!context.reserve(store.bytesToAppend(rows))) {
                return false;
            }
            store.append(rows);
            for (int key = 0; key < ranges.length; key++) {
                ranges[key] = ranges[key].with(keyValues.set(rows.column(columns.storedKeyChannels[key])));
            }
        }
        takeInput().close();
        return true;
    }

    private boolean handIn() {
        bridge().collected.add(store.finish(), ranges);
        stage = bridge().builders.arrive() ? Stage.CHOOSING : Stage.FILLING;
        return true;
    }

    private boolean choose() {
        CollectedRows collected = bridge().collected;
        if (!context.reserve(collected.bytesToTake())) {
            return false;
        }
        chosen = collected.take(pool);
        bridge().adopt(chosen);
        if (!columns.keys.isEmpty()) {
            context.count(chosen.table().kind().label(), 1);
        }
        stage = Stage.ALLOCATING;
        return true;
    }

    private boolean allocate(BuildSide buildSide) {
        if (!context.reserve(buildSide.bytesToAllocate())) {
            return false;
        }
        buildSide.allocate(pool);
        stage = Stage.FILLING;
        buildSide.fill(bridge().jobs, bridge()::publish);
        return true;
    }

    /** A driver that finds the last job taken by a peer has still moved on: it now has something to wait for. */
    private boolean fill() {
        job = job != null ? job : bridge().jobs.take();
        if (job != null && job.step()) {
            job = null;
            bridge().jobs.finishJob();
        }
        return true;
    }

    private JoinBridge bridge() {
        return context.shared(bridge);
    }
}
