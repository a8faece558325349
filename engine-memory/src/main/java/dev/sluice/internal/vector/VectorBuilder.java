package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Builds flat vectors in pool memory, one after another. It allocates nothing until a value arrives. After a failure
 * it is only good for closing. One thread.
 */
public abstract sealed class VectorBuilder implements AutoCloseable
        permits FixedBuilder, BytesBuilder, ArrayBuilder, RowBuilder {
    private static final byte ALL_VALID = -1;

    private final Type type;
    private final GrowingBuffer validity;
    private final Decoded source = new Decoded();
    private int size;

    VectorBuilder(Pool pool, Type type) {
        this.type = type;
        this.validity = new GrowingBuffer(pool);
    }

    public static VectorBuilder of(Pool pool, Type type) {
        return switch (Layout.of(type)) {
            case LONG, DOUBLE, WIDE_DECIMAL, INTERVAL -> new FixedBuilder(pool, type);
            case BYTES -> new BytesBuilder(pool, type);
            case ARRAY -> new ArrayBuilder(pool, type);
            case ROW -> new RowBuilder(pool, type);
        };
    }

    public final Type type() {
        return type;
    }

    public final int size() {
        return size;
    }

    /** Makes room for {@code rows} in all, to spare the copies of growing. */
    public abstract void expect(int rows);

    public final void appendNull() {
        appendPlaceholder();
        markNull(size - 1);
    }

    /** Appends the first {@code count} of {@code rows}. */
    public final void append(Vector vector, int[] rows, int count) {
        source.set(vector, rows, count);
        int first = size;
        appendValues(source);
        if (source.base().mayHaveNulls()) {
            markNulls(source.base().validity(), source.positions(), count, first);
        }
    }

    /** Appends one value. */
    public final void append(FlatVector vector, int position) {
        if (vector.isNull(position)) {
            appendNull();
        } else {
            appendValue(vector, position);
        }
    }

    /** Hands over what was appended, and starts again. */
    public final FlatVector build() {
        prepare();
        FlatVector vector = take(validity.capacity() > 0 ? validity.take() : null);
        size = 0;
        return vector;
    }

    /** The bytes of the values appended so far. */
    public abstract long bytes();

    @Override
    public final void close() {
        validity.close();
        closeValues();
    }

    final void added(int rows) {
        size += rows;
    }

    /** Appends the contents of a null's slot. */
    abstract void appendPlaceholder();

    abstract void appendValue(FlatVector vector, int position);

    /** Appends a slot for each row, null or not. */
    void appendValues(Decoded rows) {
        for (int i = 0; i < rows.count(); i++) {
            append(rows.base(), rows.positions()[i]);
        }
    }

    /** Does all the allocating that building needs, here and in nested builders, so that {@link #take} cannot fail. */
    final void prepare() {
        if (validity.capacity() > 0) {
            validity.ensureFilled(Bits.bytesFor(size), ALL_VALID);
        }
        prepareValues();
    }

    abstract void prepareValues();

    abstract FlatVector take(@Nullable Buffer nulls);

    abstract void closeValues();

    private void markNulls(long sourceValidity, int[] positions, int count, int first) {
        for (int i = 0; i < count; i++) {
            if (!Bits.get(sourceValidity, positions[i])) {
                markNull(first + i);
            }
        }
    }

    private void markNull(int row) {
        Bits.clear(validity.ensureFilled(Bits.bytesFor(row + 1), ALL_VALID), row);
    }
}
