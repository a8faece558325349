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

/** A key of one word, or two for a wide decimal. A null is a flag over an unlikely word. */
final class FixedKeys implements KeyColumn {
    /** Only values with this word need their flags compared. */
    static final long NULL_WORD = 0x6A09E667F3BCC908L;

    private final Pool pool;
    private final Type type;
    private final boolean wide;
    private final GroupMemory.Slots groupWords;
    private final GroupMemory.Slots groupHighs;
    private final GroupMemory.Slots groupNulls;
    private final Decoded decoded = new Decoded();
    private final NullRows nulls = new NullRows();
    private long[] words = {};
    private long[] highs = {};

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
        nulls.find(decoded.set(vector, rows, count));
        words = Words.read(decoded);
        nulls.replace(words, NULL_WORD);
        if (wide) {
            highs = decoded.highs();
            nulls.replace(highs, 0);
        }
    }

    /** The low word of each loaded row. */
    long[] words() {
        return words;
    }

    long wordOf(int group) {
        return Memory.longAt(groupWords.addressUnfilled(group + 1), group);
    }

    boolean hasNulls() {
        return nulls.count() > 0;
    }

    @Override
    public void foldInto(long[] hashes, int count) {
        fold(words, hashes, count);
        if (wide) {
            fold(highs, hashes, count);
        }
    }

    @Override
    public void append(int[] indexes, int count, int firstGroup) {
        int groups = firstGroup + count;
        append(words, indexes, count, groupWords.addressUnfilled(groups), firstGroup);
        if (wide) {
            append(highs, indexes, count, groupHighs.addressUnfilled(groups), firstGroup);
        }
        for (int i = 0; hasNulls() && i < count; i++) {
            if (words[indexes[i]] == NULL_WORD && isNull(indexes[i])) {
                Memory.setByteAt(groupNulls.address(groups), firstGroup + i, (byte) 1);
            }
        }
    }

    @Override
    public boolean markDifferences(int[] candidates, int count, int groups, boolean[] differs) {
        boolean any = markDifferences(words, groupWords.addressUnfilled(groups), candidates, count, differs);
        if (wide) {
            any |= markDifferences(highs, groupHighs.addressUnfilled(groups), candidates, count, differs);
        }
        return any;
    }

    @Override
    public Vector read(int from, int count) {
        long address = groupWords.addressUnfilled(from + count);
        boolean[] isNull = readNulls(from, count);
        words = words.length < count ? new long[count] : words;
        long[] values = readWords(address, from, count, words);
        if (wide) {
            long[] highWords = readWords(groupHighs.addressUnfilled(from + count), from, count, new long[count]);
            for (int i = 0; i < count; i++) {
                if (!Int128.fitsLong(highWords[i], values[i])) {
                    return FixedVector.ofWide(pool, type, highWords, values, isNull, count);
                }
            }
        }
        return Words.toVector(pool, type, values, isNull, count);
    }

    private boolean isNull(int index) {
        return decoded.base().isNull(decoded.positions()[index]);
    }

    private boolean isNullGroup(int group) {
        return groupNulls.isUsed() && Memory.byteAt(groupNulls.address(group + 1), group) != 0;
    }

    private static void fold(long[] values, long[] hashes, int count) {
        for (int i = 0; i < count; i++) {
            hashes[i] = KeyHasher.fold(hashes[i], values[i]);
        }
    }

    private boolean @Nullable [] readNulls(int from, int count) {
        if (!groupNulls.isUsed()) {
            return null;
        }
        long flags = groupNulls.address(from + count);
        boolean[] isNull = null;
        for (int i = 0; i < count; i++) {
            if (Memory.byteAt(flags, from + i) != 0) {
                isNull = isNull == null ? new boolean[count] : isNull;
                isNull[i] = true;
            }
        }
        return isNull;
    }

    private static long[] readWords(long address, int from, int count, long[] values) {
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

    private boolean markDifferences(long[] values, long address, int[] candidates, int count, boolean[] differs) {
        boolean any = false;
        for (int i = 0; i < count; i++) {
            if (Memory.longAt(address, candidates[i]) != values[i]
                    || (values[i] == NULL_WORD && isNull(i) != isNullGroup(candidates[i]))) {
                differs[i] = true;
                any = true;
            }
        }
        return any;
    }
}
