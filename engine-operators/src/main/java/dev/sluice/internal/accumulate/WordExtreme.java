package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.group.Words;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;

/**
 * The least or greatest of values that are one word each. Inverting the bits reverses the order, so both are a maximum;
 * and that is kept with its sign bit flipped, so that a new, zeroed slot is below every value.
 */
final class WordExtreme implements Accumulator, Total.Taker {
    private final Pool pool;
    private final Type type;
    private final long inversion;
    private final GroupMemory.Slots extremes;
    private final Presence presence;
    private final Decoded decoded = new Decoded();

    WordExtreme(GroupMemory memory, Type type, boolean greatest) {
        this.pool = memory.pool();
        this.type = type;
        this.inversion = greatest ? 0 : -1;
        this.extremes = memory.slots(Long.BYTES);
        this.presence = new Presence(memory);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        long[] words = Words.read(decoded.set(arguments.get(0)));
        boolean[] nulls = decoded.nulls();
        int rows = groups.rows();
        presence.add(groups, nulls);
        Words.replaceNulls(words, nulls, rows, Long.MIN_VALUE ^ inversion);
        long address = extremes.address(groups.total());
        if (groups.isSingle()) {
            long greatest = Long.MIN_VALUE;
            for (int i = 0; i < rows; i++) {
                greatest = Math.max(greatest, words[i] ^ inversion);
            }
            raise(address, 0, greatest);
            return;
        }
        int[] ids = groups.ids();
        for (int i = 0; i < rows; i++) {
            raise(address, ids[i], words[i] ^ inversion);
        }
    }

    @Override
    public void addTotals(Groups groups, Total.Results totals) {
        presence.add(groups, totals);
        long address = extremes.address(groups.total());
        for (int group = 0; group < groups.total(); group++) {
            raise(address, group, totals.value(group) ^ Long.MIN_VALUE);
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long address = extremes.address(from + count);
        long[] words = new long[count];
        for (int i = 0; i < count; i++) {
            words[i] = Memory.longAt(address, from + i) ^ Long.MIN_VALUE ^ inversion;
        }
        boolean[] absent = presence.absent(from, count);
        Words.replaceNulls(words, absent, count, 0);
        return Words.toVector(pool, type, words, absent, count);
    }

    private static void raise(long address, int group, long word) {
        long greatest = Math.max(Memory.longAt(address, group) ^ Long.MIN_VALUE, word);
        Memory.setLongAt(address, group, greatest ^ Long.MIN_VALUE);
    }
}
