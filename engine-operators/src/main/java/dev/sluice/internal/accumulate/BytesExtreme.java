package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.ByteValues;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;
import java.util.List;

/**
 * The least or greatest of strings, intervals or nested values. A group overwrites its bytes in place, and at least
 * doubles its room when it has to move, so what it leaves behind is less than what it has.
 */
final class BytesExtreme implements Accumulator {
    // A slot holds the offset of the bytes, their length plus one (so 0 is a null), and the room for them.
    private static final int LENGTH = Long.BYTES;
    private static final int ROOM = LENGTH + Integer.BYTES;
    private static final int SLOT_BYTES = ROOM + Integer.BYTES;

    private final Pool pool;
    private final Type type;
    private final int direction;
    private final GroupMemory.Slots slots;
    private final GroupMemory.Arena arena;
    private final ByteValues values;

    BytesExtreme(GroupMemory memory, Type type, boolean greatest) {
        this.pool = memory.pool();
        this.type = type;
        this.direction = greatest ? 1 : -1;
        this.slots = memory.slots(SLOT_BYTES);
        this.arena = memory.arena();
        this.values = new ByteValues(memory, type);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        int rows = groups.rows();
        values.load(arguments.get(0), Rows.all(rows), rows);
        long first = slots.address(groups.total());
        int[] ids = groups.ids();
        for (int i = 0; i < rows; i++) {
            long slot = first + (long) SLOT_BYTES * ids[i];
            if (values.length(i) != ByteValues.NULL && beats(i, slot)) {
                keep(i, slot);
            }
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long slot = slots.address(from + count) + (long) SLOT_BYTES * from;
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            builder.expect(count);
            for (int i = 0; i < count; i++, slot += SLOT_BYTES) {
                values.restore(addressAt(slot), lengthAt(slot), builder);
            }
            return builder.build();
        }
    }

    private boolean beats(int row, long slot) {
        return lengthAt(slot) == ByteValues.NULL
                || direction * Bytes.compare(values.address(row), values.length(row), addressAt(slot), lengthAt(slot))
                        > 0;
    }

    private void keep(int row, long slot) {
        int size = values.size(row);
        int room = Memory.getInt(slot + ROOM);
        if (size > room) {
            int grown = (int) Math.min(Integer.MAX_VALUE, Math.max(size, 2L * room));
            Memory.putLong(slot, arena.allocate(grown));
            Memory.putInt(slot + ROOM, grown);
        }
        Bytes.copy(values.address(row), addressAt(slot), size);
        Memory.putInt(slot + LENGTH, values.length(row) + 1);
    }

    private long addressAt(long slot) {
        return arena.address() + Memory.getLong(slot);
    }

    private static int lengthAt(long slot) {
        return Memory.getInt(slot + LENGTH) - 1;
    }
}
