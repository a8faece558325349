package dev.sluice.internal.join.table;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Vector;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * For any codes: open addressing with linear probing, on slots that hold a code and a row id. Each partition is a ring
 * of slots of its own, sized to its rows and never full.
 *
 * <p>Every distinct key has a slot. Where codes are hashes they serve as tags, and several slots may have the same one.
 */
final class HashIndex implements KeyIndex {
    /** Rows go through all rounds so many at a time: few enough that the processor still knows their pages' addresses. */
    static final int ROWS_AT_ONCE = 256;

    /** A table this small stays in the cache even when it is mostly empty, which spares collisions. */
    private static final int SMALL_ROWS = 1 << 14;

    private final int partitionMask;
    private final int slotsPerRow;
    private final int[] firstSlots;
    private final Region slots;
    private final @Nullable StoredKeys inexactKeys;

    /** Rows with equal codes are told apart by {@code inexactKeys}, unless that is null. */
    HashIndex(int rows, int partitionBits, @Nullable StoredKeys inexactKeys) {
        this.partitionMask = (1 << partitionBits) - 1;
        this.slotsPerRow = rows <= SMALL_ROWS ? 4 : 2;
        this.firstSlots = new int[partitionCount() + 1];
        this.slots = new Region(Entries.BYTES * ((long) slotsPerRow * rows + partitionCount()));
        this.inexactKeys = inexactKeys;
    }

    @Override
    public TableKind kind() {
        return inexactKeys == null ? TableKind.WORD_HASH : TableKind.GENERAL_HASH;
    }

    @Override
    public long bytes() {
        return slots.bytes();
    }

    @Override
    public void allocate(Pool pool) {
        slots.allocate(pool);
    }

    @Override
    public int partitionCount() {
        return partitionMask + 1;
    }

    @Override
    public int partitionOf(long code) {
        return (int) hash(code) & partitionMask;
    }

    @Override
    public Job fill(int partition, PartitionedCodes codes, Chains chains) {
        int first = firstSlots[partition];
        int size = slotsPerRow * codes.rowsIn(partition) + 1;
        firstSlots[partition + 1] = first + size;
        return Job.fill(Entries.address(slots.address(), first), Entries.BYTES * size, (byte) NO_ROW)
                .then(codes.visit(partition, (run, count) -> insert(run, count, first, first + size, chains)));
    }

    /**
     * All rows look at their first slot, then those that met another key at their second, and so on. No branch depends on
     * a slot, so none is mispredicted and cache misses overlap.
     */
    @Override
    public void find(long[] codes, int count, int[] ids, Vector.Scratch scratch) {
        long table = slots.address();
        int[] searches = scratch.ints(2 * Math.min(count, ROWS_AT_ONCE));
        for (int first = 0; first < count; first += ROWS_AT_ONCE) {
            int rows = Math.min(ROWS_AT_ONCE, count - first);
            start(codes, first, rows, searches);
            readIds(table, searches, first, rows, ids);
            for (int left = keepCollided(table, codes, searches, rows, ids); left > 0; ) {
                advance(codes, searches, left);
                left = keepCollided(table, codes, searches, left, ids);
            }
        }
    }

    /** The first row that has this code and passes the test, if there is one. */
    int findWhere(long code, IntPredicate test) {
        long table = slots.address();
        long hash = hash(code);
        int partition = (int) hash & partitionMask;
        int end = firstSlots[partition + 1];
        for (int slot = home(hash); ; slot = slot + 1 == end ? firstSlots[partition] : slot + 1) {
            int id = Entries.idAt(table, slot);
            if (id == NO_ROW || (Entries.codeAt(table, slot) == code && test.test(id))) {
                return id;
            }
        }
    }

    @Override
    public void close() {
        slots.close();
    }

    /** A search is two numbers: a row, and the slot that it has come to. */
    private void start(long[] codes, int first, int count, int[] searches) {
        for (int i = 0; i < count; i++) {
            searches[2 * i] = first + i;
            searches[2 * i + 1] = home(hash(codes[first + i]));
        }
    }

    /** The shortest loop that brings the slots into the cache, and so the one with the most misses under way at once. */
    private static void readIds(long table, int[] searches, int first, int count, int[] ids) {
        for (int i = 0; i < count; i++) {
            ids[first + i] = Entries.idAt(table, searches[2 * i + 1]);
        }
    }

    /** Ends the searches whose slot is empty or has their code; returns how many go on. */
    private static int keepCollided(long table, long[] codes, int[] searches, int count, int[] ids) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = searches[2 * i];
            int slot = searches[2 * i + 1];
            int id = Entries.idAt(table, slot);
            long difference = Entries.codeAt(table, slot) ^ codes[row];
            ids[row] = id;
            searches[2 * kept] = row;
            searches[2 * kept + 1] = slot;
            kept += (int) ((difference | -difference) >>> 63) & (~id >>> 31);
        }
        return kept;
    }

    private void advance(long[] codes, int[] searches, int count) {
        for (int i = 0; i < count; i++) {
            int partition = partitionOf(codes[searches[2 * i]]);
            int next = searches[2 * i + 1] + 1;
            searches[2 * i + 1] = next == firstSlots[partition + 1] ? firstSlots[partition] : next;
        }
    }

    private void insert(long run, int count, int first, int end, Chains chains) {
        long table = slots.address();
        for (int i = 0; i < count; i++) {
            long code = Entries.codeAt(run, i);
            int id = Entries.idAt(run, i);
            int slot = home(hash(code));
            while (belongsToAnotherKey(table, slot, code, id)) {
                slot = slot + 1 == end ? first : slot + 1;
            }
            Entries.setCode(table, slot, code);
            chains.push(Entries.idAddress(table, slot), id);
        }
    }

    private boolean belongsToAnotherKey(long table, int slot, long code, int id) {
        int owner = Entries.idAt(table, slot);
        return owner != NO_ROW
                && (Entries.codeAt(table, slot) != code || (inexactKeys != null && !inexactKeys.equal(owner, id)));
    }

    private int home(long hash) {
        int partition = (int) hash & partitionMask;
        int first = firstSlots[partition];
        return first + (int) (((hash >>> Integer.SIZE) * (firstSlots[partition + 1] - first)) >>> Integer.SIZE);
    }

    /** Seeded, so that rows which an exchange chose by their hash do not crowd together here. */
    private static long hash(long code) {
        return Hash.combine(1, code);
    }
}
