package dev.sluice.internal.vector;

import dev.sluice.internal.memory.RefCounted;
import dev.sluice.type.Type;

/**
 * An immutable column of values, shared by reference count.
 *
 * <p>Whatever its encoding, a vector is a {@link #base() flat base} and a mapping from its rows to <em>positions</em>
 * in that base. Nulls live in the base alone. A kernel therefore has one shape: it takes a flat vector and positions,
 * most easily from a {@link Decoded}.
 *
 * <p>A vector's constructor takes over one reference to each buffer and vector that it is given.
 */
public abstract sealed class Vector extends RefCounted
        permits FlatVector, DictionaryVector, ConstantVector, SelectedVector {
    private final Type type;
    private final int size;

    Vector(Type type, int size) {
        this.type = type;
        this.size = size;
    }

    public final Type type() {
        return type;
    }

    public final int size() {
        return size;
    }

    public Vector retain() {
        addReference();
        return this;
    }

    /** Borrowed: it lives as long as this vector does. */
    public abstract FlatVector base();

    public abstract int position(int row);

    /**
     * The positions of the first {@code count} of {@code rows}. The result, which must not be written to, is {@code
     * rows} itself, an array of this vector's, or {@code scratch}.
     */
    public abstract int[] positions(int[] rows, int count, Scratch scratch);

    /** About how many bytes the values of this vector's rows take when flat. */
    public long bytes() {
        FlatVector base = base();
        return base.size() == 0 ? 0 : (long) ((double) base.bytes() / base.size() * size);
    }

    /** Room for positions, asked for only by encodings that need it. */
    @FunctionalInterface
    public interface Scratch {
        int[] ints(int count);
    }
}
