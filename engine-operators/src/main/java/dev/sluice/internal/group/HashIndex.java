package dev.sluice.internal.group;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys from 0, in a table with linear probing that is at most half full.
 *
 * <p>The low bits of a key's 32-bit tag choose its slot. Its entry is the other bits over the group's number plus one, and
 * is so small that more of the table stays in the cache. A batch is hashed, then probed by tag alone, and only then
 * compared with the keys, a column at a time. So each loop is short and knows one type, and its cache misses overlap. The
 * few rows whose tag matched another key go round again. One thread.
 */
final class HashIndex implements AutoCloseable {
    private static final int MAX_GROUPS = 1 << 29;
    private static final long TAG_MIXER = 0xA24BAED4963EE407L;

    private final Pool pool;
    private final List<KeyColumn> columns;
    private final KeyHasher hasher;

    /** The entries, and after them the whole tag of each group, from which a larger table is made. */
    private @Nullable Buffer entries;

    private long address;
    private int capacity;
    private int size;

    /** The size at the last close. Tables that follow each other are alike, so the next starts out that large. */
    private int expectedSize;

    private int[] tags = {};
    private int[] pending = {};
    private boolean[] differs = {};

    HashIndex(Pool pool, List<KeyColumn> columns) {
        this.pool = pool;
        this.columns = columns;
        this.hasher = new KeyHasher(columns);
    }

    static int tag(long hash) {
        return (int) ((hash * TAG_MIXER) >>> Integer.SIZE);
    }

    int size() {
        return size;
    }

    long bytes() {
        return bytesFor(capacity);
    }

    long bytesToAdd(int rows) {
        int needed = capacityToAdd(rows);
        return needed > capacity ? bytesFor(needed) : 0;
    }

    /** Sets {@code groups[i]} for each of the first {@code count} of {@code rows}, adding the keys that are new. */
    void find(Block block, int[] channels, int[] rows, int count, int[] groups) {
        makeRoom(count);
        if (tags.length < count) {
            tags = new int[count];
            pending = new int[count];
            differs = new boolean[count];
        }
        boolean collided = propose(block, channels, rows, count, groups, 0);
        if (collided) {
            resolveCollisions(block, channels, rows, count, groups);
        }
    }

    /** Starts an empty index with the groups that its one column already keeps, and with room for more rows. */
    void adopt(FixedKeys column, int groups, int rows) {
        if (groups > 0) {
            makeRoom(groups + rows);
        }
        for (int group = 0; group < groups; group++) {
            Memory.setIntAt(groupTags(), group, tag(KeyHasher.fold(0, column.wordOf(group))));
        }
        size = groups;
        placeGroups();
    }

    @Override
    public void close() {
        if (entries != null) {
            entries.close();
            entries = null;
            expectedSize = size;
        }
        capacity = 0;
        size = 0;
    }

    private void resolveCollisions(Block block, int[] channels, int[] rows, int count, int[] groups) {
        int[] open = Rows.all(count);
        int openCount = count;
        for (int rejected = 1; ; rejected++) {
            openCount = takeDifferences(openCount);
            open = Rows.compose(open, pending, openCount, new int[openCount]);
            int[] found = new int[openCount];
            int[] openRows = Rows.compose(rows, open, openCount, new int[openCount]);
            boolean collided = propose(block, channels, openRows, openCount, found, rejected);
            for (int i = 0; i < openCount; i++) {
                groups[open[i]] = found[i];
            }
            if (!collided) {
                return;
            }
        }
    }

    /** Moves the marks in {@link #differs} to a list in {@link #pending}, and returns its length. */
    private int takeDifferences(int count) {
        int taken = 0;
        for (int i = 0; i < count; i++) {
            if (differs[i]) {
                differs[i] = false;
                pending[taken++] = i;
            }
        }
        return taken;
    }

    /**
     * Gives each row the group of the first entry with its tag after {@code rejected} others, or a new group. Returns
     * whether any row has the wrong one, and marks those in {@link #differs}.
     */
    private boolean propose(Block block, int[] channels, int[] rows, int count, int[] groups, int rejected) {
        setTags(hasher.hash(block, channels, rows, count), count);
        int firstNew = size;
        if (rejected == 0) {
            fetchFirstEntries(count, groups);
            probe(pending, matchFirstEntries(count, groups), groups, 0);
        } else {
            probe(Rows.all(count), count, groups, rejected);
        }
        int added = size - firstNew;
        boolean collided = false;
        for (KeyColumn column : columns) {
            column.append(pending, added, firstNew);
            collided |= added < count && column.markDifferences(groups, count, size, differs);
        }
        return collided;
    }

    private void setTags(long[] hashes, int count) {
        for (int i = 0; i < count; i++) {
            tags[i] = tag(hashes[i]);
        }
    }

    /** A loop of its own, in which nothing waits for a load, so that as many are under way as can be. */
    private void fetchFirstEntries(int count, int[] found) {
        int mask = capacity - 1;
        for (int i = 0; i < count; i++) {
            found[i] = Memory.intAt(address, tags[i] & mask);
        }
    }

    /** Turns entries into groups, with no branch to mispredict; returns how many rows it leaves {@link #pending}. */
    private int matchFirstEntries(int count, int[] groups) {
        int mask = capacity - 1;
        int left = 0;
        for (int i = 0; i < count; i++) {
            int group = (groups[i] & mask) - 1;
            int miss = ((groups[i] ^ tags[i]) & ~mask) | (group >> 31);
            groups[i] = group;
            pending[left] = i;
            left += (miss | -miss) >>> 31;
        }
        return left;
    }

    /** Leaves the indexes of the rows that made new groups in {@link #pending}. */
    private void probe(int[] indexes, int count, int[] groups, int rejected) {
        int mask = capacity - 1;
        long groupTags = groupTags();
        int added = 0;
        for (int i = 0; i < count; i++) {
            int index = indexes[i];
            int tag = tags[index];
            int skip = rejected;
            int slot = tag & mask;
            int entry = Memory.intAt(address, slot);
            while (entry != 0 && (((entry ^ tag) & ~mask) != 0 || skip-- > 0)) {
                slot = (slot + 1) & mask;
                entry = Memory.intAt(address, slot);
            }
            if (entry == 0) {
                Memory.setIntAt(groupTags, size + added, tag);
                pending[added++] = index;
                entry = (tag & ~mask) | (size + added);
                Memory.setIntAt(address, slot, entry);
            }
            groups[index] = (entry & mask) - 1;
        }
        size += added;
    }

    private int capacityToAdd(int rows) {
        long groups = Math.max((long) size + rows, expectedSize);
        if (groups > MAX_GROUPS) {
            throw new SluiceException(LIMIT_EXCEEDED, "one table holds at most " + MAX_GROUPS + " groups");
        }
        return Integer.highestOneBit((int) (2 * groups - 1)) << 1;
    }

    private void makeRoom(int rows) {
        if (capacityToAdd(rows) > capacity) {
            rehash(capacityToAdd(rows));
        }
    }

    private static long bytesFor(int slots) {
        return (long) Integer.BYTES * (slots + slots / 2);
    }

    private long groupTags() {
        return address + (long) Integer.BYTES * capacity;
    }

    private void rehash(int newCapacity) {
        Buffer grown = pool.allocate(bytesFor(newCapacity));
        long oldTags = groupTags();
        address = grown.address();
        capacity = newCapacity;
        Memory.fill(address, (long) Integer.BYTES * capacity, (byte) 0);
        if (entries != null) {
            Memory.copy(oldTags, groupTags(), (long) Integer.BYTES * size);
            entries.close();
        }
        entries = grown;
        placeGroups();
    }

    private void placeGroups() {
        int mask = capacity - 1;
        long groupTags = groupTags();
        for (int group = 0; group < size; group++) {
            int tag = Memory.intAt(groupTags, group);
            int slot = tag & mask;
            while (Memory.intAt(address, slot) != 0) {
                slot = (slot + 1) & mask;
            }
            Memory.setIntAt(address, slot, (tag & ~mask) | (group + 1));
        }
    }
}
