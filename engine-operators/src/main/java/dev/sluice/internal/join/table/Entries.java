package dev.sluice.internal.join.table;

import dev.sluice.internal.memory.Memory;

/** Off-heap arrays whose elements are a code followed by a row id. */
final class Entries {
    static final long BYTES = Long.BYTES + Integer.BYTES;

    private Entries() {}

    static long address(long entries, int index) {
        return entries + BYTES * index;
    }

    static long idAddress(long entries, int index) {
        return address(entries, index) + Long.BYTES;
    }

    static long codeAt(long entries, int index) {
        return Memory.getLong(address(entries, index));
    }

    static int idAt(long entries, int index) {
        return Memory.getInt(idAddress(entries, index));
    }

    static void setCode(long entries, int index, long code) {
        Memory.putLong(address(entries, index), code);
    }

    static void setId(long entries, int index, int id) {
        Memory.putInt(idAddress(entries, index), id);
    }
}
