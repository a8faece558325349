package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.MatchedRows;
import dev.sluice.internal.join.match.Verdicts;
import dev.sluice.internal.join.spill.JoinPart;
import dev.sluice.internal.join.spill.RowBuffer;
import dev.sluice.internal.join.spill.RowDump;
import dev.sluice.internal.join.spill.RowStates;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads as many spilled build rows as one table may have, at least a block of them, and makes that table. One thread. */
final class ChunkLoader implements AutoCloseable {
    private final OperatorContext context;
    private final Pool pool;
    private final JoinColumns columns;
    private final JoinPart part;
    private final RowBuffer buffer;
    private final KeyRanges ranges;
    private final Queue<Job> jobs = new ArrayDeque<>();
    private int blocksRead;
    private @Nullable BuildSide side;
    private boolean allocated;
    private boolean filled;

    /** Borrows the part. */
    ChunkLoader(OperatorContext context, JoinColumns columns, JoinPart part) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.columns = columns;
        this.part = part;
        this.buffer = new RowBuffer(context, RowStates.addedTo(columns.storedType));
        this.ranges = new KeyRanges(columns);
    }

    /** Does a bounded step, unless it must wait for memory; returns the table, borrowed, once it is complete. */
    @Nullable
    BuildSide step() {
        if (side == null) {
            read();
        } else if (!allocated) {
            allocate(side);
        } else if (jobs.element().step()) {
            jobs.remove();
        }
        return filled ? side : null;
    }

    /** A single block is as little as a join can get on with. */
    boolean canShrink() {
        return blocksRead > 1;
    }

    /** What is held now. */
    long bytes() {
        return side == null
                ? buffer.bytes()
                : allocated ? side.bytes() : side.table().rows().bytes();
    }

    /** What the complete table of the rows read so far is expected to take. */
    long tableBytes() {
        return side == null
                ? JoinPart.tableBytes(buffer.rowCount(), buffer.bytes())
                : JoinPart.tableBytes(
                        side.table().rows().rowCount(), side.table().rows().bytes());
    }

    /** Hands over the rows from a page on, with what they have met, and frees the table. */
    RowDump giveUp(int firstPage) {
        BuildSide given = side;
        side = null;
        if (given == null) {
            return new RowDump(buffer.finish(), null, firstPage);
        }
        return given.toDump(filled, firstPage);
    }

    @Override
    public void close() {
        buffer.close();
        if (side != null) {
            side.close();
        }
    }

    private void read() {
        if (part.build().isEmpty() || (blocksRead > 0 && tableBytes() >= part.maxTableBytes())) {
            side = new BuildSide(context.task(), columns, buffer.finish(), ranges);
        } else if (context.reserve(buffer.bytesToAppendNext(part.build()))) {
            try (Block rows = part.build().next(pool)) {
                buffer.append(rows);
                ranges.add(rows);
                blocksRead++;
            }
        }
    }

    private void allocate(BuildSide unfilled) {
        if (!context.reserve(unfilled.bytesToAllocate())) {
            return;
        }
        unfilled.allocate(pool);
        allocated = true;
        jobs.addAll(unfilled.sortJobs());
        jobs.add(Job.once(() -> {
            jobs.addAll(unfilled.fillJobs());
            jobs.add(restoreMatches(unfilled).then(Job.once(() -> {
                unfilled.finish();
                filled = true;
            })));
        }));
    }

    private static Job restoreMatches(BuildSide side) {
        MatchedRows matched = side.matched();
        if (matched == null) {
            return () -> true;
        }
        StoredRows rows = side.table().rows();
        return Job.repeat(rows.pageCount(), page -> {
            byte[] states = RowStates.of(rows.page(page));
            for (int row = 0; row < states.length; row++) {
                if (states[row] == Verdicts.MATCH) {
                    matched.add((page << StoredRows.PAGE_SHIFT) + row);
                }
            }
        });
    }
}
