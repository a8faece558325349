package dev.sluice.internal.streaming;

import dev.sluice.internal.accumulate.Groups;
import dev.sluice.internal.aggregate.Accumulators;
import dev.sluice.internal.aggregate.OutputMaker;
import dev.sluice.internal.aggregate.StateLayout;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BlockBuilder;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each run of equal keys as a group once it has ended. Between batches it holds one open group, numbered 0. */
final class StreamingAggregateOperator extends BlockOperator {
    private final RowType keyType;
    private final int[] keyChannels;
    private final GroupMemory memory;
    private final Accumulators accumulators;
    private final OutputMaker output;
    private final Runs runs = new Runs();
    private final Groups groups = new Groups();
    private @Nullable Block openKey;

    StreamingAggregateOperator(OperatorContext context, RowType inputType, List<String> keys, StateLayout layout) {
        super(context);
        this.keyType = inputType.select(keys);
        this.keyChannels = keys.stream().mapToInt(inputType::indexOf).toArray();
        this.memory = new GroupMemory(pool);
        this.accumulators = new Accumulators(memory, layout);
        this.output = new OutputMaker(pool, layout);
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block rows = input();
        if (!output.isIdle()) {
            context.reportProgress();
        } else if (rows != null) {
            tryAdd(rows);
        } else if (inputEnded() && openKey != null) {
            tryEnd(openKey);
        }
        return output.tryStep(context);
    }

    @Override
    public boolean isFinished() {
        return inputEnded() && openKey == null && output.isIdle();
    }

    @Override
    protected void release() {
        replaceOpenKey(null);
        output.close();
        memory.close();
    }

    private void tryAdd(Block rows) {
        try (Block keys = rows.project(keyType, keyChannels)) {
            runs.find(keys, openKey);
            int open = openKey == null ? 0 : 1;
            int total = open + runs.startCount();
            // Groups that end are copied, by builders that grow by doubling.
            long copied = runs.startCount() > 0 ? 2 * memory.bytes(open) : 0;
            if (!context.reserve(memory.bytesToGrow(total, rows) + copied)) {
                return;
            }
            accumulators.add(groups.set(runs.ids(), rows.rowCount(), open, total), rows);
            if (runs.startCount() > 0) {
                endRuns(keys, total - 1);
            }
        }
        takeInput().close();
        context.reportProgress();
    }

    private void tryEnd(Block key) {
        if (context.reserve(2 * memory.bytes(1))) {
            Block states = states(key, 0);
            memory.close();
            output.set(states);
            replaceOpenKey(null);
            context.reportProgress();
        }
    }

    /** Gives the groups that have ended, and makes the one after them the open group. */
    private void endRuns(Block keys, int ended) {
        int lastStart = runs.startCount() - 1;
        try (BlockBuilder builder = new BlockBuilder(pool, keyType)) {
            if (ended > 0) {
                if (openKey != null) {
                    builder.append(openKey, Rows.all(1), 1);
                }
                builder.append(keys, runs.starts(), lastStart);
                try (Block endedKeys = builder.build()) {
                    output.set(states(endedKeys, 0));
                }
            }
            builder.append(keys, new int[] {runs.starts()[lastStart]}, 1);
            Block key = builder.build();
            replaceOpenKey(key);
            try (Block carried = states(key, ended)) {
                memory.close();
                accumulators.merge(groups.set(Rows.all(1), 1, 0, 1), carried);
            }
        }
    }

    private Block states(Block keys, int from) {
        return accumulators.states(key -> keys.column(key).retain(), from, keys.rowCount());
    }

    private void replaceOpenKey(@Nullable Block key) {
        if (openKey != null) {
            openKey.close();
        }
        openKey = key;
    }
}
