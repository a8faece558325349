package dev.sluice.internal.join.filter;

import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.filter.RowSelector;
import dev.sluice.internal.filter.SelectorFactory;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.Arrays;

/** A key set as tables and scans see it. They may hold it for longer than the set lives. Thread-safe. */
final class KeyMembership implements ColumnFilter.Membership, SelectorFactory {
    private final String column;
    private final Type type;
    private final KeySet keys;

    KeyMembership(String column, Type type, KeySet keys) {
        this.column = column;
        this.type = type;
        this.keys = keys;
    }

    @Override
    public String column() {
        return column;
    }

    @Override
    public RowSelector newSelector() {
        return new KeySelector(keys);
    }

    @Override
    public int keep(Column values, int[] rows, int count) {
        if (!values.type().equals(type)) {
            throw new SluiceException(
                    ErrorCode.TYPE_MISMATCH,
                    "the filter on \"" + column + "\" tests " + type + ", not " + values.type());
        }
        int[] checked = checkedCopy(rows, count, values.size());
        try (Vector vector = Batches.share(values);
                RowSelector selector = newSelector()) {
            int kept = selector.select(vector, checked, count, checked);
            System.arraycopy(checked, 0, rows, 0, kept);
            return kept;
        }
    }

    @Override
    public String toString() {
        return "Membership[column=" + column + "]";
    }

    /** Rows steer addresses, so the caller must not be able to change them after the check. */
    private static int[] checkedCopy(int[] rows, int count, int size) {
        if (count < 0 || count > rows.length) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "an array of " + rows.length + " does not hold " + count + " rows");
        }
        int[] copy = Arrays.copyOf(rows, count);
        for (int row : copy) {
            if (row < 0 || row >= size) {
                throw new SluiceException(
                        ErrorCode.INVALID_ARGUMENT, "a column of " + size + " rows has no row " + row);
            }
        }
        return copy;
    }
}
