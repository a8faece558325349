package dev.sluice.bench.memory;

import static dev.sluice.bench.memory.RandomRows.scramble;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import java.util.ArrayList;
import java.util.List;

/** Enough about rows of four numbers to tell a wrong answer without keeping them. Used by one thread. */
final class Digest {
    private long[][] columns = new long[RandomRows.COLUMNS][0];
    private long rows;
    private long checksum;
    private long descents;
    private long lastKey = Long.MIN_VALUE;

    void add(Batch batch) {
        if (columns[0].length < batch.rowCount()) {
            columns = new long[RandomRows.COLUMNS][batch.rowCount()];
        }
        for (int index = 0; index < columns.length; index++) {
            try (Column column = batch.column(index)) {
                column.readLongs(columns[index]);
            }
        }
        for (int row = 0, count = batch.rowCount(); row < count; row++) {
            add(columns[0][row], columns[1][row], columns[2][row], columns[3][row]);
        }
    }

    /** The checksum ignores the order of the rows, but not which values share a row. */
    void add(long key, long a, long b, long c) {
        rows++;
        checksum += scramble(scramble(scramble(scramble(key) + a) + b) + c);
        descents += key < lastKey ? 1 : 0;
        lastKey = key;
    }

    List<String> differences(Digest expected, boolean ordered) {
        List<String> differences = new ArrayList<>();
        if (rows != expected.rows) {
            differences.add(rows + " rows, but " + expected.rows + " are right");
        } else if (checksum != expected.checksum) {
            differences.add("the checksum is wrong");
        }
        if (ordered && descents > 0) {
            differences.add("rows out of order: " + descents);
        }
        return differences;
    }
}
