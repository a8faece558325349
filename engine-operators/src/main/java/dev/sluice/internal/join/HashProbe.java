package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.OneSidedOutput;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.operator.BlockSlicer;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a join's build side, and joins each input block with it. If the join gives build rows by whether they
 * matched, it then waits for its peers and gives a share of those.
 */
final class HashProbe extends BlockOperator {
    private enum Stage {
        AWAITING_BUILD,
        PROBING,
        AWAITING_PEERS,
        GIVING_BUILD_ROWS,
        FINISHED
    }

    private final JoinColumns columns;
    private final Shared<JoinBridge> bridge;
    private final @Nullable Shared<BuildRowScan> scan;
    private final boolean sharedByGroups;
    private final BlockSlicer buildRows;
    private Stage stage = Stage.AWAITING_BUILD;

    /** Borrowed from the bridge. */
    private @Nullable BuildSide buildSide;

    private @Nullable Prober prober;

    /** The scan is given if the join's type tracks build rows. */
    HashProbe(
            OperatorContext context,
            JoinColumns columns,
            Shared<JoinBridge> bridge,
            @Nullable Shared<BuildRowScan> scan,
            boolean sharedByGroups) {
        super(context);
        this.columns = columns;
        this.bridge = bridge;
        this.scan = scan;
        this.sharedByGroups = sharedByGroups;
        this.buildRows = new BlockSlicer(context.task());
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return switch (stage) {
            case AWAITING_BUILD -> context.shared(bridge).await();
            case AWAITING_PEERS -> scan().await();
            default -> null;
        };
    }

    @Override
    public boolean needsInput() {
        return stage == Stage.PROBING && super.needsInput();
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (stage == Stage.FINISHED || isBlocked() != null || needsInput()) {
            return null;
        }
        Block output = null;
        if (stage == Stage.AWAITING_BUILD) {
            startProbing();
        } else if (stage != Stage.PROBING) {
            output = nextBuildRows();
        } else if (inputEnded()) {
            endProbing();
        } else {
            output = probe();
        }
        if (output == null) {
            context.reportProgress();
        }
        return output;
    }

    @Override
    public boolean isFinished() {
        return stage == Stage.FINISHED;
    }

    @Override
    protected void release() {
        buildRows.close();
        if (prober != null) {
            prober.close();
        }
        if (scan != null && (stage == Stage.AWAITING_BUILD || stage == Stage.PROBING)) {
            scan().probeEnded(false);
        }
        // Later groups bring more probes, so a table that they share is freed only with its bridge.
        if (!sharedByGroups) {
            context.shared(bridge).closeProbe(context.driverCount());
        }
    }

    private void startProbing() {
        buildSide = context.shared(bridge).buildSide();
        stage = Stage.PROBING;
        if (buildSide.table().matchesNothing() && !columns.type.givesUnmatchedProbeRows()) {
            endProbing();
        } else {
            prober = Prober.of(context, columns, buildSide);
        }
    }

    private @Nullable Block probe() {
        Prober started = Objects.requireNonNull(prober);
        Block output = started.step(Objects.requireNonNull(input()));
        if (started.isDone()) {
            takeInput().close();
        }
        return output;
    }

    private void endProbing() {
        stage = scan == null ? Stage.FINISHED : Stage.AWAITING_PEERS;
        if (scan != null) {
            scan().probeEnded(true);
        }
    }

    private @Nullable Block nextBuildRows() {
        stage = Stage.GIVING_BUILD_ROWS;
        if (buildRows.isEmpty()) {
            BuildSide side = Objects.requireNonNull(buildSide);
            StoredRows stored = side.table().rows();
            int page = scan().takePage(stored.pageCount());
            if (page == BuildRowScan.NO_PAGE) {
                stage = Stage.FINISHED;
                return null;
            }
            Block rows =
                    new OneSidedOutput(pool, columns).ofBuildRows(stored, page, Objects.requireNonNull(side.matched()));
            if (rows == null) {
                return null;
            }
            buildRows.set(rows);
        }
        return buildRows.next();
    }

    private BuildRowScan scan() {
        return context.shared(Objects.requireNonNull(scan));
    }
}
