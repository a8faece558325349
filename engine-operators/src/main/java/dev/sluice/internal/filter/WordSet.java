package dev.sluice.internal.filter;

import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.vector.Decoded;
import java.util.Arrays;

/** A list of values, as {@link Words}, in a sparse open-addressed table. Its size is the plan's, so it is on the heap. */
final class WordSet implements ValueTest {
    private final long[] slots;
    private final long empty;

    WordSet(long[] words) {
        empty = absentFrom(words);
        slots = new long[Integer.highestOneBit(Math.max(words.length, 16)) * 8];
        Arrays.fill(slots, empty);
        for (long word : words) {
            slots[slotOf(word)] = word;
        }
    }

    private static long absentFrom(long[] words) {
        long candidate = Long.MIN_VALUE;
        for (long word : Arrays.stream(words).sorted().toArray()) {
            candidate += word == candidate ? 1 : 0;
        }
        return candidate;
    }

    @Override
    public int keep(Decoded values, int[] rows, int[] out) {
        long[] words = Words.read(values);
        int kept = 0;
        for (int i = 0, count = values.count(); i < count; i++) {
            out[kept] = rows[i];
            kept += slots[slotOf(words[i])] != empty ? 1 : 0;
        }
        return kept;
    }

    private int slotOf(long word) {
        int mask = slots.length - 1;
        int slot = (int) Hash.of(word) & mask;
        while (slots[slot] != word && slots[slot] != empty) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
