package dev.sluice.internal.filter;

import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.RowHasher;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Type;
import java.util.List;

/** A list of values of any type, in an open-addressed table. */
final class HashedSet implements ValueTest {
    private final FlatVector members;

    /** One more than the position of a member; 0 in an empty slot. */
    private final int[] slots;

    /** A bit for each length, modulo 64, that some string has: most rows fail on it without being hashed. */
    private final long lengths;

    HashedSet(List<Object> values, Type type, Pool pool) {
        slots = new int[Integer.highestOneBit(Math.max(values.size(), 16)) * 4];
        members = Vectors.of(pool, type, values);
        long seen = 0;
        for (int position = 0; position < members.size(); position++) {
            slots[slotOf(members, position)] = position + 1;
            seen |= lengthBit(members, position);
        }
        lengths = seen;
    }

    private static long lengthBit(FlatVector vector, int position) {
        return vector instanceof BytesVector strings ? 1L << strings.lengthAt(position) : 1;
    }

    @Override
    public int keep(Decoded values, int[] rows, int[] out) {
        FlatVector base = values.base();
        int[] positions = values.positions();
        int kept = 0;
        for (int i = 0; i < values.count(); i++) {
            if ((lengths & lengthBit(base, positions[i])) != 0 && slots[slotOf(base, positions[i])] != 0) {
                out[kept++] = rows[i];
            }
        }
        return kept;
    }

    @Override
    public void close() {
        members.close();
    }

    private int slotOf(FlatVector vector, int position) {
        int mask = slots.length - 1;
        int slot = (int) Hash.of(RowHasher.word(vector, position)) & mask;
        while (slots[slot] != 0 && Ordering.compare(members, slots[slot] - 1, vector, position) != 0) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
