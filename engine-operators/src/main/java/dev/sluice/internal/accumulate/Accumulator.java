package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import java.util.List;

/**
 * Folds rows into a state for each group, a batch at a time. The states live in the {@code GroupMemory} that it was
 * made with, and can be read as columns that any accumulator of the same kind merges. Vectors that it is given are
 * borrowed, and have a row for each of the batch's. One thread.
 */
public interface Accumulator {
    void add(Groups groups, List<Vector> arguments);

    /** Adds some rows of the arguments, which are those that {@code groups} describes. */
    default void addSelected(Groups groups, List<Vector> arguments, Selection rows) {
        List<Vector> selected = arguments.stream().map(rows::applyTo).toList();
        try {
            add(groups, selected);
        } finally {
            selected.forEach(Vector::close);
        }
    }

    /** Folds in states, one vector for each of their columns. A row of nulls is an empty state. */
    default void merge(Groups groups, List<Vector> states) {
        add(groups, states);
    }

    /** One column of the states of a run of groups. A group that never had a row has the empty state. */
    FlatVector state(int column, int from, int count);
}
