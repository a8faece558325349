package dev.sluice.internal.group;

import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;

/**
 * A key that is a run of bytes: a string, or an encoded interval or nested value.
 *
 * <p>A value is three words, whose last byte tells their form. A short one lies in them, padded with zeros, and that byte
 * is its length: so it is hashed, compared and copied with no branch on its length. A long one has its hash, its length
 * and, once it is kept, its offset in the arena.
 */
final class BytesKeys implements KeyColumn {
    private static final int WORDS = 3;
    private static final int SLOT_BYTES = WORDS * Long.BYTES;
    private static final int FORM_SHIFT = Long.SIZE - Byte.SIZE;
    private static final long NULL_FORM = 0x40L << FORM_SHIFT;
    private static final long LONG_FORM = Long.MIN_VALUE;

    /** For each short length, the bits of each word that its bytes take. */
    private static final long[] MASKS = masks();

    private final Pool pool;
    private final Type type;
    private final GroupMemory.Slots slots;
    private final GroupMemory.Arena arena;
    private final ByteValues values;
    private long[] words = {};
    private boolean anyLong;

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
        words = words.length < WORDS * count ? new long[WORDS * count] : words;
        anyLong = false;
        long lastWhole = values.end() - SLOT_BYTES;
        for (int i = 0; i < count; i++) {
            long address = values.address(i);
            int length = values.length(i);
            if (length >= 0 && length < SLOT_BYTES && address <= lastWhole) {
                set(
                        i,
                        Memory.longAt(address, 0) & MASKS[WORDS * length],
                        Memory.longAt(address, 1) & MASKS[WORDS * length + 1],
                        (Memory.longAt(address, 2) & MASKS[WORDS * length + 2]) | (long) length << FORM_SHIFT);
            } else {
                loadExactly(i, address, length);
            }
        }
    }

    @Override
    public void foldInto(long[] hashes, int count) {
        for (int i = 0; i < count; i++) {
            long hash = KeyHasher.fold(hashes[i], words[WORDS * i]);
            hashes[i] = KeyHasher.fold(KeyHasher.fold(hash, words[WORDS * i + 1]), words[WORDS * i + 2]);
        }
    }

    @Override
    public void append(int[] indexes, int count, int firstGroup) {
        long first = slots.addressUnfilled(firstGroup + count) + (long) SLOT_BYTES * firstGroup;
        for (int i = 0; i < count; i++) {
            long slot = first + (long) SLOT_BYTES * i;
            Memory.setLongAt(slot, 0, words[WORDS * indexes[i]]);
            Memory.setLongAt(slot, 1, words[WORDS * indexes[i] + 1]);
            Memory.setLongAt(slot, 2, words[WORDS * indexes[i] + 2]);
        }
        if (anyLong) {
            appendLongValues(indexes, count, first);
        }
    }

    @Override
    public boolean markDifferences(int[] candidates, int count, int groups, boolean[] differs) {
        long first = slots.addressUnfilled(groups);
        boolean any = false;
        for (int i = 0; i < count; i++) {
            long slot = first + (long) SLOT_BYTES * candidates[i];
            long last = words[WORDS * i + 2];
            long difference =
                    (Memory.longAt(slot, 0) ^ words[WORDS * i]) | (Memory.longAt(slot, 1) ^ words[WORDS * i + 1]);
            if (difference != 0 || (last == LONG_FORM ? !hasLongValue(slot, i) : Memory.longAt(slot, 2) != last)) {
                differs[i] = true;
                any = true;
            }
        }
        return any;
    }

    @Override
    public Vector read(int from, int count) {
        long first = slots.addressUnfilled(from + count) + (long) SLOT_BYTES * from;
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            builder.expect(count);
            if (builder instanceof BytesBuilder strings) {
                readStrings(first, count, strings);
            } else {
                for (int i = 0; i < count; i++) {
                    restore(first + (long) SLOT_BYTES * i, builder);
                }
            }
            return builder.build();
        }
    }

    private static long[] masks() {
        long[] masks = new long[WORDS * SLOT_BYTES];
        for (int length = 0; length < SLOT_BYTES; length++) {
            for (int at = 0; at < length; at++) {
                masks[WORDS * length + at / Long.BYTES] |= 0xFFL << (Byte.SIZE * (at % Long.BYTES));
            }
        }
        return masks;
    }

    private void set(int index, long first, long second, long third) {
        words[WORDS * index] = first;
        words[WORDS * index + 1] = second;
        words[WORDS * index + 2] = third;
    }

    /** Loads any value, and reads no byte past its end. */
    private void loadExactly(int index, long address, int length) {
        if (length == ByteValues.NULL) {
            set(index, 0, 0, NULL_FORM);
        } else if (values.size(index) >= SLOT_BYTES) {
            set(index, Bytes.hash(address, length), length, LONG_FORM);
            anyLong = true;
        } else {
            set(index, 0, 0, (long) length << FORM_SHIFT);
            // All of its bytes can be compared: equal values differ only in intervals, and those are never short.
            for (int at = 0; at < values.size(index); at += Long.BYTES) {
                int bytes = Math.min(Long.BYTES, values.size(index) - at);
                words[WORDS * index + at / Long.BYTES] |= Memory.getPartialLong(address + at, bytes);
            }
        }
    }

    private void appendLongValues(int[] indexes, int count, long firstSlot) {
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            bytes += words[WORDS * indexes[i] + 2] == LONG_FORM ? values.size(indexes[i]) : 0;
        }
        long offset = arena.allocate(bytes);
        for (int i = 0; i < count; i++) {
            int index = indexes[i];
            if (words[WORDS * index + 2] == LONG_FORM) {
                Bytes.copy(values.address(index), arena.address() + offset, values.size(index));
                Memory.setLongAt(firstSlot + (long) SLOT_BYTES * i, 2, LONG_FORM | offset);
                offset += values.size(index);
            }
        }
    }

    private boolean hasLongValue(long slot, int index) {
        return isLong(slot) && Bytes.equal(values.address(index), longValue(slot), values.length(index));
    }

    private void readStrings(long first, int count, BytesBuilder builder) {
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            bytes += Math.max(0, length(first + (long) SLOT_BYTES * i));
        }
        // With this much to spare, a short value is written as whole words.
        builder.expectBytes(bytes + SLOT_BYTES);
        for (int i = 0; i < count; i++) {
            long slot = first + (long) SLOT_BYTES * i;
            long form = Memory.longAt(slot, 2) >>> FORM_SHIFT;
            if (form < SLOT_BYTES) {
                long target = builder.appendUnwritten((int) form);
                Memory.setLongAt(target, 0, Memory.longAt(slot, 0));
                Memory.setLongAt(target, 1, Memory.longAt(slot, 1));
                Memory.setLongAt(target, 2, Memory.longAt(slot, 2));
            } else {
                restore(slot, builder);
            }
        }
    }

    private void restore(long slot, VectorBuilder builder) {
        values.restore(isLong(slot) ? longValue(slot) : slot, length(slot), builder);
    }

    private long longValue(long slot) {
        return arena.address() + (Memory.longAt(slot, 2) ^ LONG_FORM);
    }

    private static boolean isLong(long slot) {
        return Memory.longAt(slot, 2) < 0;
    }

    private static int length(long slot) {
        long last = Memory.longAt(slot, 2);
        return last == NULL_FORM ? ByteValues.NULL : (int) (last < 0 ? Memory.longAt(slot, 1) : last >>> FORM_SHIFT);
    }
}
