package dev.sluice.internal.window;

import dev.sluice.internal.sort.DriverSort;

/** Finds the <i>k</i>th smallest value of a frame, leaving out nulls and rows that a mask excludes. One thread. */
interface OrderStatistics extends AutoCloseable {
    boolean isBuilt();

    /** Takes a step, unless it must wait for memory. */
    void build();

    /** The sort that building uses, for its owner to spill. */
    DriverSort sort();

    /** How many values the rows from {@code start} to before {@code end} have. */
    int count(int start, int end);

    /** Where {@link #values} has the value of those rows that has {@code smaller} before it in order. */
    int row(int start, int end, int smaller);

    PagedColumn values();

    @Override
    void close();
}
