package dev.sluice.internal.join.spill;

import dev.sluice.internal.join.match.MatchedRows;
import dev.sluice.internal.join.match.Verdicts;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes stored rows to files in bounded steps, and frees their pages as it goes. It keeps no buffer between steps, so any
 * operator may do the next, though only one at a time.
 */
public final class RowDump implements AutoCloseable {
    static final int STEP_ROWS = 8 * StoredRows.PAGE_ROWS;

    private static final long MIN_STEP_BYTES = 16 << 10;
    private static final long MAX_STEP_BYTES = 1 << 20;
    private static final int STEPS_IN_LIMIT = 64;

    private final StoredRows rows;
    private final @Nullable MatchedRows matched;
    private int page;
    private int position;
    private @Nullable RuntimeException failure;

    /**
     * Takes over the rows and the record of their matches, and leaves out the pages before {@code firstPage}. Without a
     * record, rows keep the states that they were read with, if any.
     */
    public RowDump(StoredRows rows, @Nullable MatchedRows matched, int firstPage) {
        this.rows = rows;
        this.matched = matched;
        this.page = firstPage;
    }

    /** About how much one step writes, which also bounds every spilled block. */
    static long stepBytes(OperatorContext context) {
        long share = context.task().memoryLimit() / STEPS_IN_LIMIT / context.driverCount();
        return Math.max(MIN_STEP_BYTES, Math.min(MAX_STEP_BYTES, share));
    }

    /** Returns whether rows are left. A step that fails has lost its rows, so every later one fails too, whoever takes it. */
    public boolean step(OperatorContext context, Destination destination) {
        if (failure != null) {
            throw failure;
        }
        try {
            return writeNextRows(context, destination);
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    private boolean writeNextRows(OperatorContext context, Destination destination) {
        int[] ids = new int[Math.min(rows.rowCount(), rows.rowsPerBatch(STEP_ROWS, stepBytes(context)))];
        int[] numbers = new int[ids.length];
        int firstPage = page;
        int count = list(destination, ids, numbers);
        int[][] idsByFile = group(ids, numbers, count, destination.fileCount());
        for (int number = 0; number < idsByFile.length; number++) {
            if (idsByFile[number].length > 0) {
                write(context, idsByFile[number], destination.file(context, number));
            }
        }
        for (int written = firstPage; written < page; written++) {
            rows.page(written).close();
        }
        return page < rows.pageCount();
    }

    /** About what the rows that are left hold; not 0 before it is closed. */
    public long bytes() {
        return 1 + rows.bytes() * (rows.pageCount() - page) / Math.max(1, rows.pageCount());
    }

    @Override
    public void close() {
        rows.close();
        if (matched != null) {
            matched.close();
        }
    }

    private int list(Destination destination, int[] ids, int[] numbers) {
        int listed = 0;
        while (listed < ids.length && page < rows.pageCount()) {
            Block block = rows.page(page);
            int count = Math.min(ids.length - listed, block.rowCount() - position);
            destination.route(block, position, count, numbers, listed);
            for (int i = 0; i < count; i++) {
                ids[listed++] = (page << StoredRows.PAGE_SHIFT) + position++;
            }
            if (position == block.rowCount()) {
                page++;
                position = 0;
            }
        }
        return listed;
    }

    private static int[][] group(int[] ids, int[] numbers, int count, int groupCount) {
        int[] sizes = new int[groupCount];
        for (int i = 0; i < count; i++) {
            sizes[numbers[i]]++;
        }
        int[][] groups = new int[groupCount][];
        Arrays.setAll(groups, number -> new int[sizes[number]]);
        for (int i = count - 1; i >= 0; i--) {
            groups[numbers[i]][--sizes[numbers[i]]] = ids[i];
        }
        return groups;
    }

    private void write(OperatorContext context, int[] ids, RowFile file) {
        Pool pool = Pool.of(context.memory());
        int maxRows = context.task().batchRows();
        int stateChannel = file.type.size() - 1;
        boolean storesStates = matched == null && stateChannel < rows.type().size();
        for (int from = 0; from < ids.length; from += maxRows) {
            int[] some = Arrays.copyOfRange(ids, from, from + Math.min(maxRows, ids.length - from));
            try (Block block = Block.make(
                    file.type,
                    some.length,
                    channel -> channel < stateChannel || storesStates
                            ? rows.column(channel).gather(pool, some, some.length)
                            : RowStates.vector(pool, statesOf(some), some.length))) {
                file.append(block, pool);
            }
        }
    }

    private byte[] statesOf(int[] ids) {
        byte[] states = new byte[ids.length];
        for (int i = 0; matched != null && i < ids.length; i++) {
            states[i] = matched.contains(ids[i]) ? Verdicts.MATCH : Verdicts.NO_MATCH;
        }
        return states;
    }
}
