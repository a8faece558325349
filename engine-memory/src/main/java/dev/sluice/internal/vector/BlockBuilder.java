package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Pool;
import dev.sluice.type.RowType;

/** Copies rows from many blocks into one flat block, and then starts again. One thread. */
public final class BlockBuilder implements AutoCloseable {
    private final RowType type;
    private final VectorBuilder[] columns;
    private int rowCount;

    public BlockBuilder(Pool pool, RowType type) {
        this.type = type;
        this.columns = type.types().stream()
                .map(column -> VectorBuilder.of(pool, column))
                .toArray(VectorBuilder[]::new);
    }

    public int rowCount() {
        return rowCount;
    }

    public long bytes() {
        long bytes = 0;
        for (VectorBuilder column : columns) {
            bytes += column.bytes();
        }
        return bytes;
    }

    /** Makes room for {@code rows} in all. */
    public void expect(int rows) {
        for (VectorBuilder column : columns) {
            column.expect(rows);
        }
    }

    /** Makes room in an empty builder for {@code rows} whose strings are about as long as the sample's. */
    public void expectLike(Block sample, int rows) {
        expect(rows);
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] instanceof BytesBuilder strings) {
                strings.expectBytes(sample.column(i).bytes() * rows / sample.rowCount());
            }
        }
    }

    /** Appends the first {@code count} of {@code rows}. */
    public void append(Block block, int[] rows, int count) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].append(block.column(i), rows, count);
        }
        rowCount += count;
    }

    public Block build() {
        Block block = Block.make(type, rowCount, index -> columns[index].build());
        rowCount = 0;
        return block;
    }

    @Override
    public void close() {
        for (VectorBuilder column : columns) {
            column.close();
        }
    }
}
