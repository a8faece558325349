package dev.sluice.internal.evaluate;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one expression for some rows, on the heap and side by side: slot <i>i</i> belongs to the <i>i</i>th
 * row. Strings and nested values point into vectors: those of the input, or ones that kernels made, which each
 * register that points into them keeps alive.
 *
 * <p>Only its maker writes to a register. Closing the last reference hands its arrays back for reuse. One thread.
 */
public final class Register implements AutoCloseable {
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};
    private static final int[] NO_INTS = {};
    private static final boolean[] NO_FLAGS = {};
    private static final FlatVector[] NO_VECTORS = {};

    private final Deque<Register> spares;
    private final List<FlatVector> held = new ArrayList<>();
    private @Nullable FlatVector whole;
    private Type type = Type.BOOLEAN;
    private int size;
    private int references;
    private boolean hasNulls;
    private boolean wide;
    private long[] longs = NO_LONGS;
    private long[] highs = NO_LONGS;
    private double[] doubles = NO_DOUBLES;
    private int[] ints = NO_INTS;
    private boolean[] nulls = NO_FLAGS;
    private FlatVector[] vectors = NO_VECTORS;

    Register(Deque<Register> spares) {
        this.spares = spares;
    }

    Register reset(Type newType, int newSize) {
        type = newType;
        size = newSize;
        references = 1;
        hasNulls = false;
        wide = false;
        return this;
    }

    public Type type() {
        return type;
    }

    int size() {
        return size;
    }

    /** Integers, booleans as 0 or 1, the low words of 128-bit values, or the addresses of strings. */
    public long[] longs() {
        if (longs.length < size) {
            longs = new long[grown(longs.length)];
        }
        return longs;
    }

    /** Floating-point values; those of a REAL are exactly floats. */
    public double[] doubles() {
        if (doubles.length < size) {
            doubles = new double[grown(doubles.length)];
        }
        return doubles;
    }

    /** The lengths of strings, or the positions of nested values in their {@link #vectors}. */
    public int[] ints() {
        if (ints.length < size) {
            ints = new int[grown(ints.length)];
        }
        return ints;
    }

    /** The vector that holds each nested value. */
    public FlatVector[] vectors() {
        if (vectors.length < size) {
            vectors = new FlatVector[grown(vectors.length)];
        }
        return vectors;
    }

    /** Whether some value may need more than its low word. */
    public boolean isWide() {
        return wide;
    }

    public long highAt(int slot) {
        return wide ? highs[slot] : longs[slot] >> 63;
    }

    /** Makes the register wide, keeping its values, and returns their high words. */
    public long[] widen() {
        if (!wide) {
            highs = highs.length < size ? new long[grown(highs.length)] : highs;
            long[] lows = longs();
            for (int i = 0; i < size; i++) {
                highs[i] = lows[i] >> 63;
            }
            wide = true;
        }
        return highs;
    }

    /** Drops the high words if no value needs them. */
    public void narrow() {
        boolean needed = false;
        for (int i = 0; wide && !needed && i < size; i++) {
            needed = !Int128.fitsLong(highs[i], longs[i]) && !isNull(i);
        }
        wide = needed;
    }

    /** Which slots are null; itself null if none is. */
    public boolean @Nullable [] nulls() {
        return hasNulls ? nulls : null;
    }

    public boolean isNull(int slot) {
        return hasNulls && nulls[slot];
    }

    /** The null flags, to write to. */
    public boolean[] allowNulls() {
        if (!hasNulls) {
            nulls = nulls.length < size ? new boolean[grown(nulls.length)] : nulls;
            Arrays.fill(nulls, 0, size, false);
            hasNulls = true;
        }
        return nulls;
    }

    public void clearNulls() {
        hasNulls = false;
    }

    /** Makes null every slot that is null in {@code other}. */
    void addNulls(Register other) {
        if (other.hasNulls) {
            boolean[] mine = allowNulls();
            boolean[] theirs = other.nulls;
            for (int i = 0; i < size; i++) {
                mine[i] |= theirs[i];
            }
        }
    }

    /** Fills every slot from the given positions of a vector. */
    void load(FlatVector source, int[] positions) {
        if (source.mayHaveNulls()) {
            hasNulls = source.readNulls(positions, size, allowNulls());
        }
        if (source instanceof FixedVector fixed) {
            loadFixed(fixed, positions);
        } else if (source instanceof BytesVector strings) {
            long[] addresses = longs();
            int[] lengths = ints();
            for (int i = 0; i < size; i++) {
                addresses[i] = strings.addressAt(positions[i]);
                lengths[i] = strings.lengthAt(positions[i]);
            }
        } else {
            Arrays.fill(vectors(), 0, size, source);
            System.arraycopy(positions, 0, ints(), 0, size);
        }
    }

    /** Takes over a vector with a value for each slot. */
    void adopt(FlatVector values) {
        held.add(values);
        whole = values;
        hasNulls = false;
        load(values, Rows.all(size));
    }

    /** Keeps alive what another register points into, if this one may point there too. */
    void share(Register other) {
        if (!other.held.isEmpty() && whole == null && !Layout.of(type).isFixed()) {
            other.held.forEach(vector -> held.add(vector.retain()));
        }
    }

    /** Sets one slot to a slot of an argument of the same type. */
    public void set(int slot, Register source, int sourceSlot) {
        switch (Layout.of(type)) {
            case DOUBLE -> doubles()[slot] = source.doubles()[sourceSlot];
            case BYTES -> {
                longs()[slot] = source.longs()[sourceSlot];
                ints()[slot] = source.ints()[sourceSlot];
            }
            case ARRAY, ROW -> {
                vectors()[slot] = source.vectors()[sourceSlot];
                ints()[slot] = source.ints()[sourceSlot];
            }
            default -> longs()[slot] = source.longs()[sourceSlot];
        }
        if (wide || source.wide) {
            widen()[slot] = source.highAt(sourceSlot);
        }
        if (hasNulls || source.hasNulls) {
            allowNulls()[slot] = source.isNull(sourceSlot);
        }
    }

    /** Sets slot {@code to[i]} to the slot {@code from[i]} of {@code source}. */
    void copy(Register source, int[] from, int[] to, int count) {
        share(source);
        switch (Layout.of(type)) {
            case DOUBLE -> Slots.copy(source.doubles(), from, doubles(), to, count);
            case BYTES -> {
                Slots.copy(source.longs(), from, longs(), to, count);
                Slots.copy(source.ints(), from, ints(), to, count);
            }
            case ARRAY, ROW -> {
                Slots.copy(source.vectors(), from, vectors(), to, count);
                Slots.copy(source.ints(), from, ints(), to, count);
            }
            default -> Slots.copy(source.longs(), from, longs(), to, count);
        }
        if (wide || source.wide) {
            long[] words = widen();
            for (int i = 0; i < count; i++) {
                words[to[i]] = source.highAt(from[i]);
            }
        }
        if (hasNulls || source.hasNulls) {
            boolean[] flags = allowNulls();
            for (int i = 0; i < count; i++) {
                flags[to[i]] = source.isNull(from[i]);
            }
        }
    }

    /** A new vector of the first {@code count} values. */
    public FlatVector toVector(Pool pool, int count) {
        if (whole != null && whole.size() == count) {
            return whole.retain();
        }
        return switch (Layout.of(type)) {
            case DOUBLE -> FixedVector.ofDoubles(pool, type, doubles(), nulls(), count);
            case BYTES, ARRAY, ROW -> build(pool, count);
            default ->
                wide
                        ? FixedVector.ofWide(pool, type, highs, longs(), nulls(), count)
                        : FixedVector.ofLongs(pool, type, longs(), nulls(), count);
        };
    }

    /** The size of the vectors that this register keeps alive. */
    long heldBytes() {
        long bytes = 0;
        for (FlatVector vector : held) {
            bytes += vector.bytes();
        }
        return bytes;
    }

    Register retain() {
        references++;
        return this;
    }

    @Override
    public void close() {
        if (--references == 0) {
            releaseVectors();
            spares.push(this);
        }
    }

    void releaseVectors() {
        if (!held.isEmpty()) {
            held.forEach(FlatVector::close);
            held.clear();
            whole = null;
        }
    }

    private void loadFixed(FixedVector source, int[] positions) {
        if (type.isFloatingPoint()) {
            source.readDoubles(positions, size, doubles());
            return;
        }
        source.readLongs(positions, size, longs());
        if (source.isWide() && Layout.of(type) != Layout.LONG) {
            source.readHighs(positions, size, widen());
            narrow();
        }
    }

    private FlatVector build(Pool pool, int count) {
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            builder.expect(count);
            for (int i = 0; i < count; i++) {
                if (isNull(i)) {
                    builder.appendNull();
                } else if (builder instanceof BytesBuilder strings) {
                    strings.appendBytes(longs[i], ints[i]);
                } else {
                    builder.append(vectors[i], ints[i]);
                }
            }
            return builder.build();
        }
    }

    private int grown(int length) {
        return Math.max(size, 2 * length);
    }
}
