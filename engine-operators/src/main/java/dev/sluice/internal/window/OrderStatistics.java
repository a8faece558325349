package dev.sluice.internal.window;

import dev.sluice.internal.sort.DriverSort;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import org.jspecify.annotations.Nullable;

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

    /** Lists the positions of a page that have a value and pass the same page of the mask; returns how many do. */
    static int listPresent(FlatVector values, @Nullable FixedVector mask, int[] positions) {
        int count = 0;
        for (int i = 0; i < values.size(); i++) {
            if (!values.isNull(i) && (mask == null || (!mask.isNull(i) && mask.longAt(i) != 0))) {
                positions[count++] = i;
            }
        }
        return count;
    }
}
