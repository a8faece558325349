package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A vector in Arrow layout: row <i>n</i> is at position <i>n</i>. The value in a null's slot means nothing, but is
 * always safe to read: offsets rise through null slots too.
 */
public abstract sealed class FlatVector extends Vector permits FixedVector, BytesVector, ArrayVector, RowVector {
    private final @Nullable Buffer validity;
    private final long validityAddress;

    FlatVector(Type type, int size, @Nullable Buffer validity) {
        super(type, size);
        this.validity = validity;
        this.validityAddress = validity == null ? 0 : validity.address();
    }

    public final boolean mayHaveNulls() {
        return validityAddress != 0;
    }

    public final boolean isNull(int position) {
        return validityAddress != 0 && !Bits.get(validityAddress, position);
    }

    /** The address of the bitmap in which a set bit is a value and a clear one a null; 0 if there are no nulls. */
    public final long validity() {
        return validityAddress;
    }

    /** Sets {@code nulls[i]} for each position; returns whether any is null. */
    public final boolean readNulls(int[] positions, int count, boolean[] nulls) {
        if (validityAddress == 0) {
            Arrays.fill(nulls, 0, count, false);
            return false;
        }
        if (Rows.isDense(positions)) {
            return Bits.flagClear(validityAddress, count, nulls);
        }
        int allValid = 1;
        for (int i = 0; i < count; i++) {
            int position = positions[i];
            int valid = (Memory.byteAt(validityAddress, position >>> 3) >>> (position & 7)) & 1;
            nulls[i] = valid == 0;
            allValid &= valid;
        }
        return allValid == 0;
    }

    @Override
    public final FlatVector retain() {
        addReference();
        return this;
    }

    @Override
    public final FlatVector base() {
        return this;
    }

    @Override
    public final int position(int row) {
        return row;
    }

    @Override
    public final int[] positions(int[] rows, int count, Scratch scratch) {
        return rows;
    }

    @Override
    public abstract long bytes();

    @Override
    protected final void free() {
        if (validity != null) {
            validity.close();
        }
        freeValues();
    }

    /** A new reference to the bitmap, if there is one. */
    final @Nullable Buffer shareValidity() {
        return validity == null ? null : validity.retain();
    }

    abstract void freeValues();
}
