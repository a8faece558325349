package dev.sluice.formats.internal.csv;

import java.util.List;

/**
 * Where the table lies in a file.
 *
 * @param names one for each cell of a row; none if the file is empty
 * @param firstRowOffset the characters above the first row, less a byte-order mark
 */
record Layout(Dialect dialect, List<String> names, int firstRowOffset) {}
