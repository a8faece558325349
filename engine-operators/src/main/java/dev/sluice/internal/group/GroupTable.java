package dev.sluice.internal.group;

import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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
    private final boolean usesArray;
    private final @Nullable RisingKeys risingKeys;
    private long directRows;
    private long risingRows;

    public GroupTable(GroupMemory memory, List<Type> keyTypes) {
        this(memory, keyTypes, path -> true);
    }

    /** A table that takes only the fast paths that {@code allowed} accepts. */
    public GroupTable(GroupMemory memory, List<Type> keyTypes, Predicate<FastPath> allowed) {
        this.columns = keyTypes.stream().map(type -> KeyColumn.of(memory, type)).toList();
        this.hashIndex = new HashIndex(memory.pool(), columns);
        this.directIndex = new DirectIndex(memory.pool(), keyTypes, hashIndex);
        this.usesArray = allowed.test(FastPath.GROUP_ARRAY);
        boolean oneInteger = keyTypes.size() == 1 && Layout.of(keyTypes.get(0)) == Layout.LONG;
        this.risingKeys = oneInteger && allowed.test(FastPath.RISING_GROUPS)
                ? new RisingKeys((FixedKeys) columns.get(0), hashIndex)
                : null;
        if (risingKeys != null) {
            memory.onClose(risingKeys::reset);
        }
        memory.onClose(hashIndex::close);
        memory.onClose(directIndex::close);
    }

    public int size() {
        return columns.isEmpty() ? 1 : hashIndex.size() + unindexedGroups();
    }

    /** How many rows, ever, were looked up in an array. */
    public long directRows() {
        return directRows;
    }

    /** How many rows, ever, needed no index because their keys rose. */
    public long risingRows() {
        return risingRows;
    }

    /** What the indexes take. */
    public long indexBytes() {
        return hashIndex.bytes() + directIndex.bytes();
    }

    /** What the indexes need to {@link #find} these rows. The keys themselves grow with the table's memory. */
    public long bytesToAdd(Block block, int[] channels) {
        return columns.isEmpty()
                ? 0
                : hashIndex.bytesToAdd(unindexedGroups() + block.rowCount()) + directBytes(block, channels);
    }

    /** Sets the group of every row, adding the keys that are new. There must be at least one key column. */
    public void find(Block block, int[] channels, int[] groups) {
        int count = block.rowCount();
        if (risingKeys != null && risingKeys.find(block.column(channels[0]), groups)) {
            risingRows += count;
        } else if (usesArray && directIndex.find(block, channels, groups, directBytes(block, channels))) {
            directRows += count;
        } else {
            hashIndex.find(block, channels, Rows.all(count), count, groups);
        }
    }

    /** One key of a run of groups. */
    public Vector keys(int column, int from, int count) {
        return columns.get(column).read(from, count);
    }

    private int unindexedGroups() {
        return risingKeys == null ? 0 : risingKeys.size();
    }

    private long directBytes(Block block, int[] channels) {
        return Math.max(directIndex.bytesToAdd(block, channels), (long) DIRECT_BYTES_PER_ROW * block.rowCount());
    }
}
