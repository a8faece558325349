package dev.sluice.internal.group;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** A key of one word, or two for a wide decimal. A null is a flag over zero words. */
final class FixedKeys implements KeyColumn {
    private final Pool pool;
    private final Type type;
    private final boolean wide;
    private final GroupMemory.Slots groupWords;
    private final GroupMemory.Slots groupHighs;
    private final GroupMemory.Slots groupNulls;
    private final Decoded decoded = new Decoded();
    private long[] words = {};
    private long[] highs = {};
    private boolean @Nullable [] nulls;

    FixedKeys(GroupMemory memory, Type type) {
        this.pool = memory.pool();
        this.type = type;
        this.wide = Layout.of(type) == Layout.WIDE_DECIMAL;
        this.groupWords = memory.slots(Long.BYTES);
        this.groupHighs = memory.slots(wide ? Long.BYTES : 0);
        this.groupNulls = memory.optionalSlots(Byte.BYTES);
    }

    @Override
    public void load(Vector vector, int[] rows, int count) {
        nulls = decoded.set(vector, rows, count).nulls();
        words = Words.read(decoded);
        Words.replaceNulls(words, nulls, count, 0);
        if (wide) {
            highs = decoded.highs();
            Words.replaceNulls(highs, nulls, count, 0);
        }
    }

    @Override
    public void append(int[] indexes, int count, int firstGroup) {
        int groups = firstGroup + count;
        append(words, indexes, count, groupWords.address(groups), firstGroup);
        if (wide) {
            append(highs, indexes, count, groupHighs.address(groups), firstGroup);
        }
        if (nulls != null) {
            long flags = groupNulls.address(groups);
            for (int i = 0; i < count; i++) {
                Memory.setByteAt(flags, firstGroup + i, (byte) (nulls[indexes[i]] ? 1 : 0));
            }
        }
    }

    @Override
    public boolean markDifferences(int[] candidates, int count, int groups, boolean[] differs) {
        boolean any = markDifferences(words, groupWords.address(groups), candidates, count, differs);
        if (wide) {
            any |= markDifferences(highs, groupHighs.address(groups), candidates, count, differs);
        }
        if (nulls != null || groupNulls.isUsed()) {
            long flags = groupNulls.address(groups);
            for (int i = 0; i < count; i++) {
                if (Memory.byteAt(flags, candidates[i]) != (nulls != null && nulls[i] ? 1 : 0)) {
                    differs[i] = true;
                    any = true;
                }
            }
        }
        return any;
    }

    @Override
    public Vector read(int from, int count) {
        long address = groupWords.address(from + count);
        boolean[] isNull = readNulls(from, count);
        long[] values = readWords(address, from, count);
        if (wide) {
            long[] highWords = readWords(groupHighs.address(from + count), from, count);
            for (int i = 0; i < count; i++) {
                if (!Int128.fitsLong(highWords[i], values[i])) {
                    return FixedVector.ofWide(pool, type, highWords, values, isNull, count);
                }
            }
        }
        return Words.toVector(pool, type, values, isNull, count);
    }

    private boolean @Nullable [] readNulls(int from, int count) {
        if (!groupNulls.isUsed()) {
            return null;
        }
        long flags = groupNulls.address(from + count);
        boolean[] isNull = new boolean[count];
        for (int i = 0; i < count; i++) {
            isNull[i] = Memory.byteAt(flags, from + i) != 0;
        }
        return isNull;
    }

    private static long[] readWords(long address, int from, int count) {
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] = Memory.longAt(address, from + i);
        }
        return values;
    }

    private static void append(long[] values, int[] indexes, int count, long address, int firstGroup) {
        for (int i = 0; i < count; i++) {
            Memory.setLongAt(address, firstGroup + i, values[indexes[i]]);
        }
    }

    private static boolean markDifferences(
            long[] values, long address, int[] candidates, int count, boolean[] differs) {
        boolean any = false;
        for (int i = 0; i < count; i++) {
            if (Memory.longAt(address, candidates[i]) != values[i]) {
                differs[i] = true;
                any = true;
            }
        }
        return any;
    }
}
