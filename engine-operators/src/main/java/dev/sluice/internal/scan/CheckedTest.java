package dev.sluice.internal.scan;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnTest;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.filter.RowSelector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.Arrays;

/** A filter's kernel in a table's hands. Row numbers steer addresses, so it works on a checked copy of them. */
final class CheckedTest implements ColumnTest {
    private final Type type;

    // Guarded by this: a close from another thread cannot free memory under a test.
    private final RowSelector selector;
    private int[] checked = {};
    private boolean closed;

    CheckedTest(Type type, RowSelector selector) {
        this.type = type;
        this.selector = selector;
    }

    @Override
    public synchronized int keep(Column values, int[] rows, int count) {
        if (closed) {
            throw new SluiceException(USE_AFTER_CLOSE, "this test was closed");
        }
        if (!values.type().equals(type)) {
            throw new SluiceException(TYPE_MISMATCH, "a filter on " + type + " cannot test " + values.type());
        }
        int[] tested = check(rows, count, values.size());
        try (Vector vector = Batches.share(values)) {
            int kept = selector.select(vector, tested, count, checked);
            System.arraycopy(checked, 0, rows, 0, kept);
            return kept;
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            selector.close();
        }
    }

    /** The same rows, in an array that the caller cannot change. */
    private int[] check(int[] rows, int count, int size) {
        if (count < 0 || count > rows.length) {
            throw new SluiceException(INVALID_ARGUMENT, "asked for " + count + " of " + rows.length + " rows");
        }
        checked = checked.length < count ? new int[count] : checked;
        if (count <= size && Arrays.equals(rows, 0, count, Rows.all(count), 0, count)) {
            return Rows.all(count);
        }
        System.arraycopy(rows, 0, checked, 0, count);
        int signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= checked[i] | (size - 1 - checked[i]);
        }
        if (signs < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "a row to test is not among the column's " + size);
        }
        return checked;
    }
}
