package dev.sluice.formats.internal.parquet.read;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Grows the heap arrays of one column's reader, and charges the query for them before they are made. */
final class Scratch implements AutoCloseable {
    private static final int MAX_LENGTH = 1 << 30;

    private final MemoryPool memory;
    private final List<MemoryCharge> charges = new ArrayList<>();

    Scratch(MemoryPool memory) {
        this.memory = memory;
    }

    MemoryPool memory() {
        return memory;
    }

    /** The array, or a copy of it that has at least this length. */
    byte[] fit(byte[] array, long length) {
        return length <= array.length ? array : grow(array.length, length, 1, size -> Arrays.copyOf(array, size));
    }

    boolean[] fit(boolean[] array, long length) {
        return length <= array.length ? array : grow(array.length, length, 1, size -> Arrays.copyOf(array, size));
    }

    int[] fit(int[] array, long length) {
        return length <= array.length ? array : grow(array.length, length, 4, size -> Arrays.copyOf(array, size));
    }

    long[] fit(long[] array, long length) {
        return length <= array.length ? array : grow(array.length, length, 8, size -> Arrays.copyOf(array, size));
    }

    double[] fit(double[] array, long length) {
        return length <= array.length ? array : grow(array.length, length, 8, size -> Arrays.copyOf(array, size));
    }

    /** Makes something that holds this many bytes until the scratch is closed. */
    <T> T make(long bytes, Supplier<T> maker) {
        charges.add(memory.charge(bytes));
        try {
            return maker.get();
        } catch (OutOfMemoryError e) {
            throw new SluiceException(MEMORY_LIMIT, "the Java heap has no room for " + bytes + " bytes of values", e);
        }
    }

    /** Gives back all that was charged. */
    @Override
    public void close() {
        charges.forEach(MemoryCharge::close);
        charges.clear();
    }

    private <T> T grow(int from, long to, int width, IntFunction<T> copy) {
        if (to > MAX_LENGTH) {
            throw new SluiceException(
                    LIMIT_EXCEEDED, "a page or batch has more than " + MAX_LENGTH + " values or bytes of one column");
        }
        int size = (int) Math.min(MAX_LENGTH, Math.max(to, from + from / 2L));
        return make((long) width * (size - from), () -> copy.apply(size));
    }
}
