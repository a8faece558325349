package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.MatchedRows;
import dev.sluice.internal.join.match.OneSidedOutput;
import dev.sluice.internal.join.spill.Backlog;
import dev.sluice.internal.join.spill.Destination;
import dev.sluice.internal.join.spill.JoinPart;
import dev.sluice.internal.join.spill.PartWork;
import dev.sluice.internal.join.spill.RowDump;
import dev.sluice.internal.join.spill.RowFile;
import dev.sluice.internal.join.spill.RowStates;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins all the probe rows of a part with one chunk of its build rows: as many as fit a table. If build rows are left, it
 * writes the probe rows out again with what they have met, and leaves a part of the two.
 *
 * <p>To spill, it leaves a part of the chunk and the probe rows that have not met it, for tables of half the size. Parts are
 * done last first, so that one is done before the part that waits for its probe rows.
 */
final class ChunkJoin implements PartWork {
    private final OperatorContext context;
    private final Pool pool;
    private final JoinColumns columns;
    private final JoinPart part;
    private final Consumer<JoinPart> later;
    private final Backlog backlog;
    private final ChunkLoader loader;
    private final OneSidedOutput output;

    /** Borrowed from the loader. */
    private @Nullable BuildSide side;

    private @Nullable Prober prober;
    private @Nullable RowFile forNextChunk;
    private @Nullable Block probe;
    private byte[] verdicts = {};
    private int nextPage;
    private @Nullable RowDump dump;
    private @Nullable RowFile dumped;
    private boolean done;

    ChunkJoin(OperatorContext context, JoinColumns columns, JoinPart part, Consumer<JoinPart> later, Backlog backlog) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.columns = columns;
        this.part = part;
        this.later = later;
        this.backlog = backlog;
        this.loader = new ChunkLoader(context, columns, part);
        this.output = new OneSidedOutput(pool, columns);
    }

    @Override
    public @Nullable Block step() {
        if (side == null) {
            load();
            return null;
        }
        if (probe != null) {
            return prober().isDone() ? settle(probe, probe.rowCount()) : prober().step(probe);
        }
        return part.probe().isEmpty() ? nextBuildRows(side) : startBlock();
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public long spillableBytes() {
        return loader.canShrink() ? loader.bytes() : 0;
    }

    @Override
    public boolean spillStep() {
        if (!loader.canShrink()) {
            return false;
        }
        if (probe != null) {
            leaveBlock(probe);
        } else if (dump == null) {
            dumped = new RowFile(context, columns.storedType);
            part.build().prepend(dumped);
            later.accept(part.takeRest(onward(), loader.tableBytes()));
            dump = loader.giveUp(nextPage);
        } else {
            done = !dump.step(context, Destination.of(Objects.requireNonNull(dumped)));
        }
        return !done;
    }

    @Override
    public void close() {
        if (probe != null) {
            probe.close();
        }
        if (prober != null) {
            prober.close();
        }
        if (dump != null) {
            dump.close();
        }
        Stream.of(forNextChunk, dumped).filter(Objects::nonNull).forEach(RowFile::close);
        loader.close();
        part.close();
    }

    private void load() {
        side = loader.step();
        if (side == null) {
            return;
        }
        prober = Prober.of(context, columns.withoutOuterProbeRows(), side);
        if (!part.build().isEmpty()) {
            forNextChunk = new RowFile(context, columns.probeType);
            later.accept(part.takeBuildRows(forNextChunk));
        }
    }

    private @Nullable Block startBlock() {
        if (!context.reserve(part.probe().bytesToRead())) {
            return null;
        }
        probe = part.probe().next(pool);
        verdicts = RowStates.of(probe);
        prober().recordIn(verdicts);
        return prober().step(probe);
    }

    /** Ends a block whose first rows have met the chunk; returns what the join gives of those, if it was their last. */
    private @Nullable Block settle(Block block, int count) {
        probe = null;
        try (block;
                Block joined = block.slice(0, count)) {
            RowFile onward = onward();
            if (onward == null) {
                return output.ofProbeRows(joined, verdicts);
            }
            if (count > 0) {
                try (Block rows = RowStates.replace(pool, joined, verdicts)) {
                    onward.append(rows, pool);
                }
            }
            return null;
        }
    }

    private void leaveBlock(Block block) {
        int joined = prober().cutShort(block);
        if (!prober().isDone()) {
            backlog.write(prober().step(block));
            return;
        }
        if (joined < block.rowCount()) {
            try (RowFile file = new RowFile(context, columns.probeType);
                    Block rest = block.slice(joined, block.rowCount() - joined)) {
                file.append(rest, pool);
                part.probe().prepend(file);
            }
        }
        backlog.write(settle(block, joined));
    }

    private @Nullable Block nextBuildRows(BuildSide chunk) {
        MatchedRows matched = chunk.matched();
        StoredRows rows = chunk.table().rows();
        if (matched == null || nextPage == rows.pageCount()) {
            done = true;
            return null;
        }
        return output.ofBuildRows(rows, nextPage++, matched);
    }

    private @Nullable RowFile onward() {
        return forNextChunk != null ? forNextChunk : part.onward();
    }

    private Prober prober() {
        return Objects.requireNonNull(prober);
    }
}
