package dev.sluice.internal.group;

import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;

/** A key that is kept as a run of bytes: a string, or an encoded interval or nested value. */
final class BytesKeys implements KeyColumn {
    /** A group's slot holds the offset of its bytes, then their length. */
    private static final int SLOT_BYTES = Long.BYTES + Integer.BYTES;

    private final Pool pool;
    private final Type type;
    private final GroupMemory.Slots slots;
    private final GroupMemory.Arena arena;
    private final ByteValues values;

    BytesKeys(GroupMemory memory, Type type) {
        this.pool = memory.pool();
        this.type = type;
        this.slots = memory.slots(SLOT_BYTES);
        this.arena = memory.arena();
        this.values = new ByteValues(memory, type);
    }

    @Override
    public void load(Vector vector, int[] rows, int count) {
        values.load(vector, rows, count);
    }

    @Override
    public void append(int[] indexes, int count, int firstGroup) {
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            bytes += values.size(indexes[i]);
        }
        long offset = arena.allocate(bytes);
        long data = arena.address();
        long slot = slots.address(firstGroup + count) + (long) SLOT_BYTES * firstGroup;
        for (int i = 0; i < count; i++, slot += SLOT_BYTES) {
            int index = indexes[i];
            Bytes.copy(values.address(index), data + offset, values.size(index));
            Memory.putLong(slot, offset);
            Memory.putInt(slot + Long.BYTES, values.length(index));
            offset += values.size(index);
        }
    }

    @Override
    public boolean markDifferences(int[] candidates, int count, int groups, boolean[] differs) {
        long first = slots.address(groups);
        long data = arena.address();
        boolean any = false;
        for (int i = 0; i < count; i++) {
            long slot = first + (long) SLOT_BYTES * candidates[i];
            int length = values.length(i);
            if (length != Memory.getInt(slot + Long.BYTES)
                    || (length > 0 && !Bytes.equal(values.address(i), data + Memory.getLong(slot), length))) {
                differs[i] = true;
                any = true;
            }
        }
        return any;
    }

    @Override
    public Vector read(int from, int count) {
        long slot = slots.address(from + count) + (long) SLOT_BYTES * from;
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            builder.expect(count);
            for (int i = 0; i < count; i++, slot += SLOT_BYTES) {
                values.restore(arena.address() + Memory.getLong(slot), Memory.getInt(slot + Long.BYTES), builder);
            }
            return builder.build();
        }
    }
}
