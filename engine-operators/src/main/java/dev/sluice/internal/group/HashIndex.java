package dev.sluice.internal.group;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys from 0, in a table with linear probing that is at most half full.
 *
 * <p>An entry is one word: a 32-bit tag of the key's hash over the group's number plus one. A batch is hashed, then
 * probed by tag alone, and only then compared with the keys, a column at a time. So each loop is short and knows one
 * type, and its cache misses overlap. The few rows whose tag matched another key go round again. One thread.
 */
final class HashIndex implements AutoCloseable {
    private static final int MAX_GROUPS = 1 << 29;
    private static final long TAG_MIXER = 0xA24BAED4963EE407L;

    private final Pool pool;
    private final List<KeyColumn> columns;
    private final KeyHasher hasher;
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
        return (long) Long.BYTES * capacity;
    }

    long bytesToAdd(int rows) {
        int needed = capacityToAdd(rows);
        return needed > capacity ? (long) Long.BYTES * needed : 0;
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
            long tag = tag(KeyHasher.fold(0, column.wordOf(group)));
            place(tag << Integer.SIZE | (group + 1), address, capacity - 1);
        }
        size = groups;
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
            int[] tried = open;
            open = IntStream.range(0, openCount)
                    .filter(i -> differs[i])
                    .map(i -> tried[i])
                    .toArray();
            openCount = open.length;
            Arrays.fill(differs, false);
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

    /**
     * Gives each row the group of the first entry with its tag after {@code rejected} others, or a new group. Returns
     * whether any row has the wrong one, and marks those in {@link #differs}.
     */
    private boolean propose(Block block, int[] channels, int[] rows, int count, int[] groups, int rejected) {
        setTags(hasher.hash(block, channels, rows, count), count);
        int firstNew = size;
        if (rejected == 0) {
            probe(pending, probeFirstEntries(count, groups), groups, 0);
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

    /** Has no branch to mispredict, so it also fetches the entries of the rows that it leaves {@link #pending}. */
    private int probeFirstEntries(int count, int[] groups) {
        int mask = capacity - 1;
        int left = 0;
        for (int i = 0; i < count; i++) {
            long entry = Memory.longAt(address, tags[i] & mask);
            int group = (int) entry - 1;
            int miss = ((int) (entry >>> Integer.SIZE) ^ tags[i]) | (group >> 31);
            groups[i] = group;
            pending[left] = i;
            left += (miss | -miss) >>> 31;
        }
        return left;
    }

    /** Leaves the indexes of the rows that made new groups in {@link #pending}. */
    private void probe(int[] indexes, int count, int[] groups, int rejected) {
        int mask = capacity - 1;
        int added = 0;
        for (int i = 0; i < count; i++) {
            int index = indexes[i];
            int tag = tags[index];
            int skip = rejected;
            int slot = tag & mask;
            long entry = Memory.longAt(address, slot);
            while (entry != 0 && ((int) (entry >>> Integer.SIZE) != tag || skip-- > 0)) {
                slot = (slot + 1) & mask;
                entry = Memory.longAt(address, slot);
            }
            if (entry == 0) {
                pending[added++] = index;
                entry = ((long) tag << Integer.SIZE) | (size + added);
                Memory.setLongAt(address, slot, entry);
            }
            groups[index] = (int) entry - 1;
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

    private static void place(long entry, long table, int mask) {
        int slot = (int) (entry >>> Integer.SIZE) & mask;
        while (Memory.longAt(table, slot) != 0) {
            slot = (slot + 1) & mask;
        }
        Memory.setLongAt(table, slot, entry);
    }

    private void rehash(int newCapacity) {
        Buffer grown = pool.allocateZeroed((long) Long.BYTES * newCapacity);
        long target = grown.address();
        int mask = newCapacity - 1;
        for (int old = 0; old < capacity; old++) {
            long entry = Memory.longAt(address, old);
            if (entry != 0) {
                place(entry, target, mask);
            }
        }
        if (entries != null) {
            entries.close();
        }
        entries = grown;
        address = target;
        capacity = newCapacity;
    }
}
