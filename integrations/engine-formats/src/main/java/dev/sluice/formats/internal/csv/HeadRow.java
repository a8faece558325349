package dev.sluice.formats.internal.csv;

import java.util.List;

/**
 * One of the first rows of a file, from which its layout is found.
 *
 * @param line where it starts, from 1
 * @param nextLine where the next row starts
 */
record HeadRow(List<String> cells, long line, long nextLine) {
    int width() {
        return cells.size();
    }

    /** The width without the blank cells at the end. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && cells.get(extent - 1).isBlank()) {
            extent--;
        }
        return extent;
    }

    /** Without the spaces around it, and empty past the end of the row. */
    String cell(int index) {
        return index < cells.size() ? cells.get(index).strip() : "";
    }
}
