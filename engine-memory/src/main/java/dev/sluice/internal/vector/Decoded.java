package dev.sluice.internal.vector;

import org.jspecify.annotations.Nullable;

/**
 * Some rows of any vector, in the one shape that kernels take: a flat base with positions, or heap arrays whose
 * <i>i</i>th element is the value of the <i>i</i>th row.
 *
 * <p>An operator keeps one for each column that it reads, and so reuses the arrays. They are valid until the next
 * {@code set}, and only while the vector is open. One thread.
 */
public final class Decoded implements Vector.Scratch {
    private static final int[] NO_INTS = {};
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};
    private static final boolean[] NO_FLAGS = {};

    private @Nullable FlatVector base;
    private int[] positions = NO_INTS;
    private int count;

    private int[] ints = NO_INTS;
    private long[] longs = NO_LONGS;
    private long[] highs = NO_LONGS;
    private double[] doubles = NO_DOUBLES;
    private boolean[] nulls = NO_FLAGS;

    /** Looks at every row. */
    public Decoded set(Vector vector) {
        return set(vector, Rows.all(vector.size()), vector.size());
    }

    /** Looks at the first {@code rowCount} of {@code rows}, which must not change meanwhile. */
    public Decoded set(Vector vector, int[] rows, int rowCount) {
        base = vector.base();
        positions = vector.positions(rows, rowCount, this);
        count = rowCount;
        return this;
    }

    public FlatVector base() {
        if (base == null) {
            throw new IllegalStateException("no vector is set");
        }
        return base;
    }

    /** Never write to it. */
    public int[] positions() {
        return positions;
    }

    public int count() {
        return count;
    }

    /** Reads which rows are null; the result is itself null if none is. */
    public boolean @Nullable [] nulls() {
        if (!base().mayHaveNulls()) {
            return null;
        }
        nulls = nulls.length < count ? new boolean[grown(nulls.length)] : nulls;
        return base().readNulls(positions, count, nulls) ? nulls : null;
    }

    /** Reads a fixed vector's values, or their low words. The caller may overwrite the array. */
    public long[] longs() {
        longs = longs.length < count ? new long[grown(longs.length)] : longs;
        ((FixedVector) base()).readLongs(positions, count, longs);
        return longs;
    }

    /** Reads the high words of a fixed vector's values taken as 128 bits. */
    public long[] highs() {
        highs = highs.length < count ? new long[grown(highs.length)] : highs;
        ((FixedVector) base()).readHighs(positions, count, highs);
        return highs;
    }

    public double[] doubles() {
        doubles = doubles.length < count ? new double[grown(doubles.length)] : doubles;
        ((FixedVector) base()).readDoubles(positions, count, doubles);
        return doubles;
    }

    @Override
    public int[] ints(int length) {
        ints = ints.length < length ? new int[Math.max(length, 2 * ints.length)] : ints;
        return ints;
    }

    private int grown(int length) {
        return Math.max(count, 2 * length);
    }
}
