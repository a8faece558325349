package dev.sluice.internal.loop;

/** What a generated loop reads and writes. Its fields are public for that loop alone. One thread. */
public final class Operands {
    /** Rows take this many totals of a group in turn, so that each need not wait for the store of the one before. */
    static final int LANES = 4;

    public final long[] literals;

    // For each input.
    public final long[] addresses;
    public final long[] validities;
    public final int[][] positions;

    public int rows;
    public int[] groups = {};

    /** The totals of each group are side by side. */
    public long[] totals = {};

    /** How far apart the lanes are in the totals; 0 if all rows take the same. */
    public int laneStep;

    // The result of each row.
    public long[] longs = {};
    public double[] doubles = {};
    public boolean[] nulls = {};

    Operands(long[] literals, int inputs) {
        this.literals = literals;
        this.addresses = new long[inputs];
        this.validities = new long[inputs];
        this.positions = new int[inputs][];
    }
}
