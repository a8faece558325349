package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.RowHasher;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;

/**
 * A HyperLogLog sketch for each group, which depends only on the set of its values.
 *
 * <p>A sketch starts <em>sparse</em>, as a hash set of 32-bit entries that doubles from 16 bytes. An entry is the top 26
 * bits of a value's hash over the 6-bit rank that it would give its register. Past {@link #MAX_SPARSE} entries the sketch
 * turns <em>dense</em>: a byte for each register. The state is the entries or the registers, which its length tells apart.
 */
final class DistinctSketches implements Accumulator {
    static final int INDEX_BITS = 12;
    static final int REGISTERS = 1 << INDEX_BITS;
    static final int MAX_RANK = Long.SIZE - INDEX_BITS + 1;

    private static final int MAX_SPARSE = REGISTERS / Integer.BYTES / 2;
    private static final int RANK_BITS = 6;
    private static final int RANK_MASK = (1 << RANK_BITS) - 1;
    private static final int FIRST_CAPACITY = 4;
    private static final int DENSE = -1;
    // A slot holds the sketch's offset, its number of entries or DENSE, and its room for them.
    private static final int SIZE = Long.BYTES;
    private static final int CAPACITY = SIZE + Integer.BYTES;
    private static final int SLOT_BYTES = CAPACITY + Integer.BYTES;

    private final Pool pool;
    private final GroupMemory.Slots slots;
    private final GroupMemory.Arena arena;
    private final RowHasher hasher = new RowHasher();
    private final Decoded decoded = new Decoded();

    DistinctSketches(GroupMemory memory) {
        this.pool = memory.pool();
        this.slots = memory.slots(SLOT_BYTES);
        this.arena = memory.arena();
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        Vector values = arguments.get(0);
        int rows = groups.rows();
        long[] hashes;
        try (Block block = Block.make(RowType.of("value", values.type()), rows, column -> values.retain())) {
            hashes = hasher.hash(block, new int[] {0}, Rows.all(rows), rows);
        }
        boolean[] nulls = decoded.set(values).nulls();
        long first = slots.address(groups.total());
        int[] ids = groups.ids();
        for (int i = 0; i < rows; i++) {
            if (nulls == null || !nulls[i]) {
                insert(first + (long) SLOT_BYTES * ids[i], entryOf(hashes[i]));
            }
        }
    }

    @Override
    public void merge(Groups groups, List<Vector> states) {
        int[] positions = decoded.set(states.get(0)).positions();
        BytesVector sketches = (BytesVector) decoded.base();
        long first = slots.address(groups.total());
        for (int i = 0; i < groups.rows(); i++) {
            if (!sketches.isNull(positions[i])) {
                long slot = first + (long) SLOT_BYTES * groups.ids()[i];
                mergeSketch(slot, sketches.addressAt(positions[i]), sketches.lengthAt(positions[i]));
            }
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long slot = slots.address(from + count) + (long) SLOT_BYTES * from;
        try (BytesBuilder sketches = new BytesBuilder(pool, Type.BINARY)) {
            for (int i = 0; i < count; i++, slot += SLOT_BYTES) {
                int size = Memory.getInt(slot + SIZE);
                if (size == DENSE) {
                    sketches.appendBytes(addressAt(slot), REGISTERS);
                    continue;
                }
                long target = sketches.appendUnwritten(size * Integer.BYTES);
                for (int at = 0, written = 0; written < size; at++) {
                    int entry = Memory.intAt(addressAt(slot), at);
                    if (entry != 0) {
                        Memory.setIntAt(target, written++, entry);
                    }
                }
            }
            return sketches.build();
        }
    }

    private static int entryOf(long hash) {
        // The hash of zero is zero, which would give that common value the rarest rank.
        long mixed = Hash.combine(1, hash);
        int rank = Math.min(MAX_RANK, Long.numberOfLeadingZeros(mixed << INDEX_BITS) + 1);
        return ((int) (mixed >>> Integer.SIZE) & ~RANK_MASK) | rank;
    }

    private void mergeSketch(long slot, long sketch, int length) {
        if (length == REGISTERS) {
            if (Memory.getInt(slot + SIZE) != DENSE) {
                move(slot, DENSE, REGISTERS / Integer.BYTES);
            }
            long registers = addressAt(slot);
            for (int index = 0; index < REGISTERS; index++) {
                raise(registers, index, Memory.byteAt(sketch, index));
            }
        } else if (length % Integer.BYTES == 0 && length <= MAX_SPARSE * Integer.BYTES) {
            insertAll(slot, sketch, length / Integer.BYTES);
        } else {
            throw new SluiceException(INVALID_ARGUMENT, "no sketch of approx_count_distinct has " + length + " bytes");
        }
    }

    private void insertAll(long slot, long entries, int count) {
        for (int i = 0; i < count; i++) {
            int entry = Memory.intAt(entries, i);
            if (entry != 0) {
                insert(slot, entry);
            }
        }
    }

    private void insert(long slot, int entry) {
        int size = Memory.getInt(slot + SIZE);
        long sketch = addressAt(slot);
        if (size == DENSE) {
            raise(sketch, entry >>> (Integer.SIZE - INDEX_BITS), entry & RANK_MASK);
            return;
        }
        int capacity = Memory.getInt(slot + CAPACITY);
        int at = (entry >>> RANK_BITS) & (capacity - 1);
        for (; capacity > 0 && Memory.intAt(sketch, at) != 0; at = (at + 1) & (capacity - 1)) {
            if (Memory.intAt(sketch, at) == entry) {
                return;
            }
        }
        if (2 * size < capacity) {
            Memory.setIntAt(sketch, at, entry);
            Memory.putInt(slot + SIZE, size + 1);
            return;
        }
        if (size == MAX_SPARSE) {
            move(slot, DENSE, REGISTERS / Integer.BYTES);
        } else {
            move(slot, 0, Math.max(FIRST_CAPACITY, 2 * capacity));
        }
        insert(slot, entry);
    }

    /** Puts a sparse sketch's entries into a new, empty one of so many 32-bit words, which has room for them. */
    private void move(long slot, int emptySize, int words) {
        long oldOffset = Memory.getLong(slot);
        int oldCapacity = Memory.getInt(slot + CAPACITY);
        Memory.putLong(slot, arena.allocate((long) Integer.BYTES * words));
        Memory.putInt(slot + SIZE, emptySize);
        Memory.putInt(slot + CAPACITY, words);
        Memory.fill(addressAt(slot), (long) Integer.BYTES * words, (byte) 0);
        insertAll(slot, arena.address() + oldOffset, oldCapacity);
    }

    private long addressAt(long slot) {
        return arena.address() + Memory.getLong(slot);
    }

    private static void raise(long registers, int index, int rank) {
        if (rank > Memory.byteAt(registers, index)) {
            Memory.setByteAt(registers, index, (byte) Math.min(rank, MAX_RANK));
        }
    }
}
