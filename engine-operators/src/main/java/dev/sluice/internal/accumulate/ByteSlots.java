package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.ByteValues;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;

/**
 * One value of any type for each group, null at first. A group overwrites its bytes in place, and at least doubles its
 * room when it has to move, so what it leaves behind is less than what it has. One thread.
 */
final class ByteSlots {
    // A slot holds the offset of the bytes, their length plus one (so 0 is a null), and the room for them.
    private static final int LENGTH = Long.BYTES;
    private static final int ROOM = LENGTH + Integer.BYTES;
    private static final int SLOT_BYTES = ROOM + Integer.BYTES;

    private final Pool pool;
    private final Type type;
    private final GroupMemory.Slots slots;
    private final GroupMemory.Arena arena;
    private final ByteValues values;
    private long firstSlot;

    ByteSlots(GroupMemory memory, Type type) {
        this.pool = memory.pool();
        this.type = type;
        this.slots = memory.slots(SLOT_BYTES);
        this.arena = memory.arena();
        this.values = new ByteValues(memory, type);
    }

    /** Reads the values that {@code groups} groups may keep. They are known by their index among {@code rows}. */
    void load(Vector vector, int[] rows, int count, int groups) {
        values.load(vector, rows, count);
        firstSlot = slots.address(groups);
    }

    /** Whether a value is not null, and the group has none or one that is less (direction 1) or greater (-1). */
    boolean beats(int index, int group, int direction) {
        long slot = firstSlot + (long) SLOT_BYTES * group;
        int length = values.length(index);
        return length != ByteValues.NULL
                && (lengthAt(slot) == ByteValues.NULL
                        || direction * Bytes.compare(values.address(index), length, addressAt(slot), lengthAt(slot))
                                > 0);
    }

    void keep(int index, int group) {
        long slot = firstSlot + (long) SLOT_BYTES * group;
        int size = values.size(index);
        int room = Memory.getInt(slot + ROOM);
        if (size > room) {
            int grown = (int) Math.min(Integer.MAX_VALUE, Math.max(size, 2L * room));
            Memory.putLong(slot, arena.allocate(grown));
            Memory.putInt(slot + ROOM, grown);
        }
        Bytes.copy(values.address(index), addressAt(slot), size);
        Memory.putInt(slot + LENGTH, values.length(index) + 1);
    }

    FlatVector read(int from, int count) {
        long slot = slots.address(from + count) + (long) SLOT_BYTES * from;
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            builder.expect(count);
            for (int i = 0; i < count; i++, slot += SLOT_BYTES) {
                values.restore(addressAt(slot), lengthAt(slot), builder);
            }
            return builder.build();
        }
    }

    private long addressAt(long slot) {
        return arena.address() + Memory.getLong(slot);
    }

    private static int lengthAt(long slot) {
        return Memory.getInt(slot + LENGTH) - 1;
    }
}
