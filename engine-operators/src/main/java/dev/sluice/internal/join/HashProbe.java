package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.OneSidedOutput;
import dev.sluice.internal.join.spill.Backlog;
import dev.sluice.internal.join.spill.JoinPart;
import dev.sluice.internal.join.spill.RowBuffer;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a join's build side, and joins each input block with it. If the join gives build rows by whether they
 * matched, it then waits for its peers and gives a share of those.
 *
 * <p>From when the build side is spilled, it writes its input to partitions. It then waits for its peers too, and joins a
 * share of the partitions.
 */
final class HashProbe extends BlockOperator {
    private enum Stage {
        AWAITING_BUILD,
        PROBING,
        AWAITING_PEERS,
        JOINING_PARTITIONS,
        FINISHED
    }

    private final JoinColumns columns;
    private final JoinBridge bridge;
    private final SharedTable table;
    private final ProbeGroup group;
    private final boolean sharedByGroups;
    private final boolean spills;
    private final Backlog backlog;
    private final RowBuffer diverted;
    private final PartJoiner joiner;
    private @Nullable Prober prober;

    // Other threads read these to see what can be spilled.
    private volatile Stage stage = Stage.AWAITING_BUILD;
    private volatile boolean insideTable;

    HashProbe(
            OperatorContext context,
            JoinColumns columns,
            JoinBridge bridge,
            ProbeGroup group,
            boolean sharedByGroups,
            boolean spills) {
        super(context);
        this.columns = columns;
        this.bridge = bridge;
        this.table = bridge.table;
        this.group = group;
        this.sharedByGroups = sharedByGroups;
        this.spills = spills;
        this.backlog = new Backlog(context);
        this.diverted = new RowBuffer(context, columns.probeType);
        this.joiner = new PartJoiner(context, columns, backlog);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return switch (stage) {
            case AWAITING_BUILD -> bridge.await();
            case AWAITING_PEERS -> group.await();
            case JOINING_PARTITIONS -> table.awaitVacancy();
            default -> null;
        };
    }

    @Override
    public boolean needsInput() {
        return stage == Stage.PROBING && super.needsInput();
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (!backlog.isEmpty()) {
            return backlog.next();
        }
        if (stage == Stage.FINISHED || isBlocked() != null || needsInput()) {
            return null;
        }
        Block output = table.writeStep(context) ? null : step();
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
    public long spillableBytes() {
        return spills && stage != Stage.FINISHED
                ? super.spillableBytes() + table.spillableBytes(insideTable, context.driverCount())
                : 0;
    }

    @Override
    protected long bytesToSpill() {
        return diverted.bytes() + joiner.spillableBytes();
    }

    @Override
    protected boolean spillStep() {
        if (!spills || stage == Stage.FINISHED) {
            return false;
        }
        table.spill();
        if (insideTable && table.isSpilled()) {
            leaveBlock(Objects.requireNonNull(prober), Objects.requireNonNull(input()));
            return true;
        }
        return table.writeStep(context) || diverted.writeStep(group.partitions) || joiner.spillStep();
    }

    @Override
    protected void release() {
        backlog.close();
        diverted.close();
        joiner.close();
        if (prober != null) {
            prober.close();
        }
        leaveTable();
        if (stage == Stage.AWAITING_BUILD || stage == Stage.PROBING) {
            group.probeEnded(false);
        }
        // Later groups bring more probes, so a table that they share is freed only with its bridge.
        if (!sharedByGroups) {
            bridge.closeProbe(context.driverCount());
        }
    }

    private @Nullable Block step() {
        if (stage == Stage.AWAITING_BUILD) {
            startProbing();
        } else if (stage == Stage.AWAITING_PEERS) {
            return nextBuildRows();
        } else if (stage == Stage.JOINING_PARTITIONS) {
            return joinPartitions();
        } else if (!inputEnded()) {
            return probe(Objects.requireNonNull(input()));
        } else if (!diverted.writeStep(group.partitions)) {
            endProbing();
        }
        return null;
    }

    private void startProbing() {
        stage = Stage.PROBING;
        BuildSide side = enterTable();
        if (side == null) {
            return;
        }
        boolean needsNoInput = side.table().matchesNothing() && !columns.type.givesUnmatchedProbeRows();
        prober = needsNoInput ? null : Prober.of(context, columns, side);
        leaveTable();
        if (needsNoInput) {
            endProbing();
        }
    }

    private @Nullable Block probe(Block input) {
        if (!insideTable && enterTable() == null) {
            divert(input);
            return null;
        }
        Prober started = Objects.requireNonNull(prober);
        Block output = started.step(input);
        if (started.isDone()) {
            takeInput().close();
            leaveTable();
        }
        return output;
    }

    private void divert(Block input) {
        if (diverted.shouldWrite()) {
            diverted.writeStep(group.partitions);
        } else if (context.reserve(diverted.bytesToAppend(input))) {
            diverted.append(input);
            takeInput().close();
        }
    }

    /** A step of getting out of the table: the row that is being joined is finished, and those after it are diverted. */
    private void leaveBlock(Prober started, Block input) {
        int joined = started.cutShort(input);
        if (!started.isDone()) {
            backlog.write(started.step(input));
            return;
        }
        try (Block rest = input.slice(joined, input.rowCount() - joined)) {
            diverted.append(rest);
        }
        takeInput().close();
        leaveTable();
    }

    /** A probe that finishes here has diverted nothing. One that spills the table later stays to join the partitions. */
    private void endProbing() {
        stage = columns.type.tracksBuildRows() || table.isSpilled() ? Stage.AWAITING_PEERS : Stage.FINISHED;
        group.probeEnded(true);
    }

    private @Nullable Block nextBuildRows() {
        if (columns.type.tracksBuildRows() && group.isAbandoned()) {
            stage = Stage.FINISHED;
        } else if (table.hasPagesToGive()) {
            return backlog.startOn(table.nextBuildRows(new OneSidedOutput(pool, columns)));
        } else {
            stage = table.isSpilled() ? Stage.JOINING_PARTITIONS : Stage.FINISHED;
        }
        return null;
    }

    private @Nullable Block joinPartitions() {
        if (!joiner.isIdle()) {
            return backlog.startOn(joiner.step());
        }
        JoinPart part = group.takePart(context, bridge.partitions);
        if (part != null) {
            joiner.add(part);
        } else {
            stage = Stage.FINISHED;
        }
        return null;
    }

    private @Nullable BuildSide enterTable() {
        BuildSide side = table.enter();
        insideTable = side != null;
        return side;
    }

    private void leaveTable() {
        if (insideTable) {
            insideTable = false;
            table.leave();
        }
    }
}
