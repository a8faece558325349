package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;

/** The least or greatest of wide decimals, kept as a {@link WordExtreme} keeps words: a low word, then a high one. */
final class WideExtreme implements Accumulator {
    private final Pool pool;
    private final Type type;
    private final long inversion;
    private final GroupMemory.Slots extremes;
    private final Presence presence;
    private final Decoded decoded = new Decoded();

    WideExtreme(GroupMemory memory, Type type, boolean greatest) {
        this.pool = memory.pool();
        this.type = type;
        this.inversion = greatest ? 0 : -1;
        this.extremes = memory.slots(Int128.BYTES);
        this.presence = new Presence(memory);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        long[] lows = decoded.set(arguments.get(0)).longs();
        long[] highs = decoded.highs();
        boolean[] nulls = decoded.nulls();
        presence.add(groups, nulls);
        long first = extremes.address(groups.total());
        int[] ids = groups.ids();
        for (int i = 0, rows = groups.rows(); i < rows; i++) {
            long slot = first + (long) Int128.BYTES * ids[i];
            long high = highs[i] ^ inversion;
            long low = lows[i] ^ inversion;
            if ((nulls == null || !nulls[i]) && Int128.compare(high, low, highAt(slot), Memory.getLong(slot)) > 0) {
                Memory.putLong(slot, low);
                Memory.putLong(slot + Long.BYTES, high ^ Long.MIN_VALUE);
            }
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long slot = extremes.address(from + count) + (long) Int128.BYTES * from;
        boolean[] absent = presence.absent(from, count);
        try (FixedBuilder builder = new FixedBuilder(pool, type)) {
            builder.expect(count);
            for (int i = 0; i < count; i++, slot += Int128.BYTES) {
                if (absent != null && absent[i]) {
                    builder.appendNull();
                } else {
                    builder.appendWide(highAt(slot) ^ inversion, Memory.getLong(slot) ^ inversion);
                }
            }
            return builder.build();
        }
    }

    private static long highAt(long slot) {
        return Memory.getLong(slot + Long.BYTES) ^ Long.MIN_VALUE;
    }
}
