package dev.sluice.internal.join.spill;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits both sides of a part whose build rows are too many, and leaves a part for each partition. */
public final class PartSplitter implements PartWork {
    private record Side(SpilledRows unread, RowBuffer buffer, Partitions partitions) {
        boolean isDone() {
            return unread.isEmpty() && buffer.isEmpty();
        }

        void close() {
            buffer.close();
            partitions.close();
        }
    }

    private final OperatorContext context;
    private final JoinPart part;
    private final Consumer<JoinPart> later;
    private final long buildRows;
    private final Side build;
    private final Side probe;
    private boolean done;

    public PartSplitter(OperatorContext context, JoinColumns columns, JoinPart part, Consumer<JoinPart> later) {
        this.context = context;
        this.part = part;
        this.later = later;
        this.buildRows = part.build().rowCount();
        this.build = new Side(
                part.build(),
                new RowBuffer(context, RowStates.addedTo(columns.storedType)),
                Partitions.ofBuild(columns, part.depth()));
        this.probe = new Side(
                part.probe(),
                new RowBuffer(context, RowStates.addedTo(columns.probeType)),
                Partitions.ofProbe(columns, part.depth()));
    }

    @Override
    public @Nullable Block step() {
        Side side = current();
        if (side.isDone()) {
            for (int number = 0; number < Partitions.COUNT; number++) {
                later.accept(part.partition(build.partitions, probe.partitions, number, buildRows));
            }
            done = true;
        } else if (side.unread.isEmpty() || side.buffer.shouldWrite()) {
            side.buffer.writeStep(side.partitions);
        } else if (context.reserve(side.buffer.bytesToAppendNext(side.unread))) {
            try (Block rows = side.unread.next(Pool.of(context.memory()))) {
                side.buffer.append(rows);
            }
        }
        return null;
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public long spillableBytes() {
        return current().buffer.bytes();
    }

    @Override
    public boolean spillStep() {
        Side side = current();
        return side.buffer.writeStep(side.partitions);
    }

    @Override
    public void close() {
        build.close();
        probe.close();
        part.close();
    }

    private Side current() {
        return build.isDone() ? probe : build;
    }
}
