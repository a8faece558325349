package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.VectorBuilder;

/** Finds the values that have given ranks, from 0, in a run of a vector, a stride at a time. One thread. */
interface Ranking extends AutoCloseable {
    /** Turns to a run that is not empty. */
    void start(int from, int count);

    /** Does a stride of work, and returns true once the value of a rank is known. The ranks asked for must not fall. */
    boolean advanceTo(int rank);

    /** The number that has a known rank. */
    double doubleAt(int rank);

    /** Appends the value that has a known rank. */
    void appendTo(VectorBuilder builder, int rank);

    @Override
    void close();
}
