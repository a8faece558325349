package dev.sluice.internal.group;

import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Owns all that one table and its accumulators keep off the heap, so that one call says what a batch may add and one
 * call frees it. After {@link #close} everything that it gave out is empty, and can be used again. One thread.
 */
public final class GroupMemory implements AutoCloseable {
    /** What a row may add to an arena beside its own bytes: a link in a list, or a first sketch. */
    private static final int ARENA_BYTES_PER_ROW = 24;

    private final Pool pool;
    private final List<Slots> slots = new ArrayList<>();
    private final List<Arena> arenas = new ArrayList<>();
    private final List<LongSupplier> counted = new ArrayList<>();
    private final List<Runnable> resets = new ArrayList<>();
    private boolean hasHeapStates;
    private int expectedGroups;

    public GroupMemory(Pool pool) {
        this.pool = pool;
    }

    public Pool pool() {
        return pool;
    }

    /** Has slots start with room for so many groups, to spare the copies of growing. Only while they are empty. */
    public void expect(int groups) {
        expectedGroups = groups;
    }

    /** Room for {@code width} bytes of each group. */
    public Slots slots(int width) {
        slots.add(new Slots(width, false));
        return slots.get(slots.size() - 1);
    }

    /** Slots that most inputs never need, and for which nothing is reserved until they are in use. */
    public Slots optionalSlots(int width) {
        slots.add(new Slots(width, true));
        return slots.get(slots.size() - 1);
    }

    public Arena arena() {
        arenas.add(new Arena());
        return arenas.get(arenas.size() - 1);
    }

    /** Counts memory that its owner frees {@link #onClose}, and that grows by about the size of each input. */
    public void count(LongSupplier bytes) {
        counted.add(bytes);
    }

    /** As {@link #count}, for states on the heap, which may grow by any amount. */
    public void countHeapStates(LongSupplier bytes) {
        count(bytes);
        hasHeapStates = true;
    }

    public boolean hasHeapStates() {
        return hasHeapStates;
    }

    /** Runs {@code reset} whenever the groups are dropped. */
    public void onClose(Runnable reset) {
        resets.add(reset);
    }

    /** What to reserve for {@code groups} in all, when their new values come from {@code input}. */
    public long bytesToGrow(int groups, Block input) {
        long bytes = 0;
        for (Slots each : slots) {
            bytes += each.optional && !each.isUsed() ? 0 : each.buffer.bytesToEnsure(each.bytesFor(groups));
        }
        long incoming = arenas.isEmpty() && counted.isEmpty() ? 0 : input.bytes();
        bytes += incoming * counted.size();
        for (Arena arena : arenas) {
            bytes += arena.buffer.bytesToEnsure(arena.end + incoming + (long) ARENA_BYTES_PER_ROW * input.rowCount());
        }
        return bytes;
    }

    /** About how many bytes the values of {@code groups} groups, which are all there are, take. */
    public long bytes(int groups) {
        long bytes = 0;
        for (Slots each : slots) {
            bytes += each.isUsed() ? (long) each.width * groups : 0;
        }
        for (Arena arena : arenas) {
            bytes += arena.end;
        }
        for (LongSupplier each : counted) {
            bytes += each.getAsLong();
        }
        return bytes;
    }

    @Override
    public void close() {
        for (Slots each : slots) {
            each.buffer.close();
        }
        for (Arena arena : arenas) {
            arena.buffer.close();
            arena.end = 0;
        }
        resets.forEach(Runnable::run);
    }

    /** A fixed number of bytes for each group, zero at first. */
    public final class Slots {
        private final GrowingBuffer buffer = new GrowingBuffer(pool);
        private final int width;
        private final boolean optional;

        private Slots(int width, boolean optional) {
            this.width = width;
            this.optional = optional;
        }

        /** Makes room for {@code groups} in all, and returns the address of the first. */
        public long address(int groups) {
            return buffer.ensureFilled(bytesFor(groups), (byte) 0);
        }

        /** As {@link #address}, for an owner that writes each slot before it reads it. */
        long addressUnfilled(int groups) {
            return buffer.ensure(bytesFor(groups));
        }

        public boolean isUsed() {
            return buffer.capacity() > 0;
        }

        private long bytesFor(int groups) {
            return (long) width * (optional ? groups : Math.max(groups, expectedGroups));
        }
    }

    /** Values of any length. The arena moves as it grows, so they are known by offset. */
    public final class Arena {
        private final GrowingBuffer buffer = new GrowingBuffer(pool);
        private long end;

        private Arena() {}

        /** Returns the offset of {@code bytes} new bytes. */
        public long allocate(long bytes) {
            buffer.ensure(end + bytes);
            end += bytes;
            return end - bytes;
        }

        public long address() {
            return buffer.address();
        }
    }
}
