package dev.sluice.internal.operator;

import dev.sluice.internal.vector.Block;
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
        long rowBytes = Math.max(1, rows.bytes() / rows.rowCount());
        rowsPerPiece = (int) Math.max(1, Math.min(maxRows, maxBytes / rowBytes));
    }

    /** Hands over the next piece; the slicer must not be empty. */
    public Block next() {
        Block rows = Objects.requireNonNull(block, "no rows are left");
        int count = Math.min(rowsPerPiece, rows.rowCount() - nextRow);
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
