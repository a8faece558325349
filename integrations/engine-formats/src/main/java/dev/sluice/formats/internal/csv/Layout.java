package dev.sluice.formats.internal.csv;

import java.util.List;
import java.util.Set;

/**
 * Where the table lies in a file.
 *
 * @param names one for each cell of a row; none if the file is empty
 * @param firstRowOffset the characters above the first row, less a byte-order mark
 * @param totalsLines where rows start that are left out, as their sums show them to be totals
 */
record Layout(Dialect dialect, List<String> names, int firstRowOffset, Set<Long> totalsLines) {
    Layout withTotalsAt(List<Long> lines) {
        return new Layout(dialect, names, firstRowOffset, Set.copyOf(lines));
    }
}
