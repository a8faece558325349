package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The checked reads behind the getters of {@link Batch} and {@link Column}. The caller keeps the vector open. */
final class Cells {
    private Cells() {}

    static @Nullable Object get(Vector vector, int row) {
        return JavaValues.get(vector, checkIndex("row", row, vector.size()));
    }

    static boolean isNull(Vector vector, int row) {
        return vector.base().isNull(vector.position(checkIndex("row", row, vector.size())));
    }

    static boolean getBoolean(Vector vector, int row) {
        return fixed(vector, is(vector, Type.Kind.BOOLEAN), "a boolean").longAt(present(vector, row)) != 0;
    }

    static int getInt(Vector vector, int row) {
        boolean fits = vector.type().isInteger() && !is(vector, Type.Kind.BIGINT);
        return (int) fixed(vector, fits, "an int").longAt(present(vector, row));
    }

    static long getLong(Vector vector, int row) {
        return fixed(vector, vector.type().isInteger(), "a long").longAt(present(vector, row));
    }

    static double getDouble(Vector vector, int row) {
        return fixed(vector, vector.type().isFloatingPoint(), "a double").doubleAt(present(vector, row));
    }

    static @Nullable BigDecimal getDecimal(Vector vector, int row) {
        checkType(vector, is(vector, Type.Kind.DECIMAL), "a decimal");
        return (BigDecimal) get(vector, row);
    }

    static @Nullable String getString(Vector vector, int row) {
        checkType(vector, is(vector, Type.Kind.VARCHAR), "a string");
        return (String) get(vector, row);
    }

    static @Nullable LocalDate getDate(Vector vector, int row) {
        checkType(vector, is(vector, Type.Kind.DATE), "a date");
        return (LocalDate) get(vector, row);
    }

    static void readLongs(Vector vector, long[] out) {
        fixed(vector, Layout.of(vector.type()) == Layout.LONG, "longs")
                .readLongs(positions(vector, out.length), vector.size(), out);
    }

    static void readDoubles(Vector vector, double[] out) {
        fixed(vector, vector.type().isFloatingPoint(), "doubles")
                .readDoubles(positions(vector, out.length), vector.size(), out);
    }

    static boolean readNulls(Vector vector, boolean[] out) {
        return vector.base().readNulls(positions(vector, out.length), vector.size(), out);
    }

    static int checkIndex(String what, int index, int size) {
        if (index < 0 || index >= size) {
            throw new SluiceException(INVALID_ARGUMENT, "there is no " + what + " " + index + " among " + size);
        }
        return index;
    }

    static int checkRowCount(int rowCount) {
        if (rowCount < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "a count of rows cannot be " + rowCount);
        }
        return rowCount;
    }

    static int[] positions(Vector vector, int room) {
        if (room < vector.size()) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "an array of " + room + " cannot take " + vector.size() + " rows");
        }
        return vector.positions(Rows.all(vector.size()), vector.size(), new Decoded());
    }

    private static int present(Vector vector, int row) {
        if (isNull(vector, row)) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "row " + row + " is null, which no primitive can say. Ask isNull first.");
        }
        return vector.position(row);
    }

    private static boolean is(Vector vector, Type.Kind kind) {
        return vector.type().kind() == kind;
    }

    private static FixedVector fixed(Vector vector, boolean fits, String wanted) {
        checkType(vector, fits, wanted);
        return (FixedVector) vector.base();
    }

    static void checkType(Vector vector, boolean fits, String wanted) {
        if (!fits) {
            throw new SluiceException(TYPE_MISMATCH, "a column of " + vector.type() + " cannot be read as " + wanted);
        }
    }
}
