package dev.sluice.internal.operator;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Footprint;
import dev.sluice.operator.TaskContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds one block of any size, and hands it out in pieces within the task's caps on rows and bytes. One thread. */
public final class BlockSlicer implements AutoCloseable {
    private final int maxRows;
    private final long maxBytes;
    private @Nullable Block block;
    private int rowsPerPiece;
    private int nextRow;

    /** Whether a run of rows may be far larger than the average suggests. */
    private boolean measured;

    public BlockSlicer(TaskContext task) {
        this.maxRows = task.batchRows();
        this.maxBytes = task.batchBytes();
    }

    public boolean isEmpty() {
        return block == null;
    }

    /** Takes over a block; the slicer must be empty, and stays so if the block is. */
    public void set(Block rows) {
        if (rows.rowCount() == 0) {
            rows.close();
            return;
        }
        block = rows;
        nextRow = 0;
        long bytes = rows.bytes();
        long rowBytes = Math.max(1, bytes / rows.rowCount());
        rowsPerPiece = (int) Math.max(1, Math.min(maxRows, maxBytes / rowBytes));
        measured = bytes > maxBytes;
    }

    /** Like {@link #set}, for a selection that may repeat its largest row, so that averages say nothing. */
    public void setRepeating(Block rows) {
        set(rows);
        measured = true;
    }

    /** Hands over the next piece; the slicer must not be empty. */
    public Block next() {
        Block rows = Objects.requireNonNull(block, "no rows are left");
        int count = Math.min(rowsPerPiece, rows.rowCount() - nextRow);
        while (measured && count > 1 && Footprint.flat(rows, nextRow, count) > 2 * maxBytes) {
            count /= 2;
        }
        if (count == rows.rowCount()) {
            block = null;
            return rows;
        }
        Block piece = rows.slice(nextRow, count);
        nextRow += count;
        if (nextRow == rows.rowCount()) {
            close();
        }
        return piece;
    }

    @Override
    public void close() {
        if (block != null) {
            block.close();
            block = null;
        }
    }
}
