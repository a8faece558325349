package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.spill.Backlog;
import dev.sluice.internal.join.spill.JoinPart;
import dev.sluice.internal.join.spill.PartSplitter;
import dev.sluice.internal.join.spill.PartWork;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Joins the spilled partitions that one driver takes, by itself, each to its end before the next. One thread. */
final class PartJoiner implements AutoCloseable {
    private final OperatorContext context;
    private final JoinColumns columns;
    private final Backlog backlog;
    private final Deque<JoinPart> parts = new ArrayDeque<>();
    private @Nullable PartWork work;

    /** Borrows the backlog. */
    PartJoiner(OperatorContext context, JoinColumns columns, Backlog backlog) {
        this.context = context;
        this.columns = columns;
        this.backlog = backlog;
    }

    boolean isIdle() {
        return work == null && parts.isEmpty();
    }

    /** Takes over a part. */
    void add(JoinPart part) {
        if (part.probe().blockCount() == 0
                && (!columns.type.tracksBuildRows() || part.build().isEmpty())) {
            part.close();
        } else {
            parts.push(part);
        }
    }

    /** See {@link PartWork#step}; it must not be idle. */
    @Nullable
    Block step() {
        if (work == null) {
            work = startOn(parts.pop());
        }
        Block rows = work.step();
        closeIfDone(work);
        return rows;
    }

    long spillableBytes() {
        return work == null ? 0 : work.spillableBytes();
    }

    boolean spillStep() {
        if (work == null) {
            return false;
        }
        boolean more = work.spillStep();
        closeIfDone(work);
        return more;
    }

    @Override
    public void close() {
        if (work != null) {
            work.close();
        }
        parts.forEach(JoinPart::close);
    }

    private PartWork startOn(JoinPart part) {
        if (!columns.keys.isEmpty() && !part.probe().isEmpty() && part.isWorthSplitting()) {
            context.count("spillSplits", 1);
            return new PartSplitter(context, columns, part, this::add);
        }
        context.count("spillTables", 1);
        return new ChunkJoin(context, columns, part, parts::push, backlog);
    }

    private void closeIfDone(PartWork current) {
        if (current.isDone()) {
            work = null;
            current.close();
        }
    }
}
