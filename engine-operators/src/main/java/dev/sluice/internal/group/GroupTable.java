package dev.sluice.internal.group;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;

/**
 * Numbers the distinct keys of rows from 0, and keeps them. With no key columns there is always exactly one group. It
 * is emptied when its memory is closed. One thread.
 */
public final class GroupTable {
    /** How far the direct index may grow before its size can be reserved: enough for the keys of one batch. */
    private static final int DIRECT_BYTES_PER_ROW = Integer.BYTES;

    private final List<KeyColumn> columns;
    private final HashIndex hashIndex;
    private final DirectIndex directIndex;
    private long directRows;

    public GroupTable(GroupMemory memory, List<Type> keyTypes) {
        this.columns = keyTypes.stream().map(type -> KeyColumn.of(memory, type)).toList();
        this.hashIndex = new HashIndex(memory.pool(), columns);
        this.directIndex = new DirectIndex(memory.pool(), keyTypes, hashIndex);
        memory.onClose(hashIndex::close);
        memory.onClose(directIndex::close);
    }

    public int size() {
        return columns.isEmpty() ? 1 : hashIndex.size();
    }

    /** How many rows, ever, were looked up without hashing. */
    public long directRows() {
        return directRows;
    }

    /** What the indexes take. */
    public long indexBytes() {
        return hashIndex.bytes() + directIndex.bytes();
    }

    /** What the indexes need to {@link #find} these rows. The keys themselves grow with the table's memory. */
    public long bytesToAdd(Block block, int[] channels) {
        return columns.isEmpty() ? 0 : hashIndex.bytesToAdd(block.rowCount()) + directBytes(block, channels);
    }

    /** Sets the group of every row, adding the keys that are new. There must be at least one key column. */
    public void find(Block block, int[] channels, int[] groups) {
        int count = block.rowCount();
        if (directIndex.find(block, channels, groups, directBytes(block, channels))) {
            directRows += count;
        } else {
            hashIndex.find(block, channels, Rows.all(count), count, groups);
        }
    }

    /** One key of a run of groups. */
    public Vector keys(int column, int from, int count) {
        return columns.get(column).read(from, count);
    }

    private long directBytes(Block block, int[] channels) {
        return Math.max(directIndex.bytesToAdd(block, channels), (long) DIRECT_BYTES_PER_ROW * block.rowCount());
    }
}
