package dev.sluice.internal.join;

import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.join.table.KeyLookup;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Waits for a join's table, looks up each input block in it, and gives the matching pairs in bounded batches. */
final class HashProbe extends BlockOperator {
    private final JoinColumns columns;
    private final Shared<JoinBridge> bridge;
    private final boolean sharedByGroups;
    private @Nullable Probing probing;
    private boolean nothingCanMatch;

    /** What there is only once the table is published. */
    private record Probing(KeyLookup lookup, Matches matches, JoinOutput output) {}

    HashProbe(OperatorContext context, JoinColumns columns, Shared<JoinBridge> bridge, boolean sharedByGroups) {
        super(context);
        this.columns = columns;
        this.bridge = bridge;
        this.sharedByGroups = sharedByGroups;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (probing != null) {
            return null;
        }
        Blocked wait = context.shared(bridge).await();
        if (wait == null) {
            JoinTable table = Objects.requireNonNull(context.shared(bridge).table());
            nothingCanMatch = table.matchesNothing();
            probing = new Probing(
                    table.newLookup(columns.probeKeyChannels),
                    new Matches(table, context.task().batchRows()),
                    new JoinOutput(pool, columns, table, context.task().batchBytes()));
        }
        return wait;
    }

    @Override
    public boolean needsInput() {
        return probing != null && !nothingCanMatch && super.needsInput();
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block probe = input();
        if (probe == null || probing == null) {
            return null;
        }
        Matches matches = probing.matches();
        if (matches.isExhausted()) {
            matches.start(probing.lookup().find(probe), probe.rowCount());
        }
        matches.fill();
        Block output = matches.size() > 0 ? probing.output().take(probe, matches) : null;
        if (matches.isExhausted()) {
            takeInput().close();
        }
        if (output == null) {
            context.reportProgress();
        }
        return output;
    }

    @Override
    public boolean isFinished() {
        return nothingCanMatch || inputEnded();
    }

    @Override
    protected void release() {
        // Later groups bring more probes, so a table that they share is freed only with its bridge.
        if (!sharedByGroups) {
            context.shared(bridge).closeProbe(context.driverCount());
        }
    }
}
