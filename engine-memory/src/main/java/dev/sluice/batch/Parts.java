package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Offsets;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import java.util.Arrays;

/** The checked reads that take strings, lists and structs apart for {@link Column}. The caller keeps the vector open. */
final class Parts {
    private Parts() {}

    static long readLengths(Vector vector, int[] out) {
        FlatVector base = vector.base();
        Cells.checkType(vector, base instanceof BytesVector || base instanceof ArrayVector, "lengths");
        long offsets = base instanceof BytesVector strings ? strings.offsets() : ((ArrayVector) base).offsets();
        int[] positions = Cells.positions(vector, out.length);
        long total = 0;
        for (int row = 0; row < vector.size(); row++) {
            int position = positions[row];
            out[row] =
                    base.isNull(position) ? 0 : Memory.intAt(offsets, position + 1) - Memory.intAt(offsets, position);
            total += out[row];
        }
        return total;
    }

    static void readBytes(Vector vector, byte[] out) {
        Cells.checkType(vector, vector.base() instanceof BytesVector, "bytes");
        BytesVector strings = (BytesVector) vector.base();
        int[] positions = Cells.positions(vector, vector.size());
        int at = 0;
        for (int row = 0; row < vector.size(); row++) {
            int length = strings.isNull(positions[row]) ? 0 : strings.lengthAt(positions[row]);
            if (length > out.length - at) {
                throw new SluiceException(
                        INVALID_ARGUMENT, "an array of " + out.length + " cannot take the bytes of this column");
            }
            Memory.copy(strings.addressAt(positions[row]), out, at, length);
            at += length;
        }
    }

    static Vector elements(Vector vector) {
        Cells.checkType(vector, vector.base() instanceof ArrayVector, "elements");
        ArrayVector lists = (ArrayVector) vector.base();
        int[] lengths = new int[vector.size()];
        int[] chosen = new int[Offsets.checked(readLengths(vector, lengths))];
        int count = 0;
        for (int row = 0; row < lengths.length; row++) {
            int start = lists.startAt(vector.position(row));
            for (int i = 0; i < lengths[row]; i++) {
                chosen[count++] = start + i;
            }
        }
        return new Selection(chosen, count).applyTo(lists.elements());
    }

    static Vector field(Vector vector, int index) {
        Cells.checkType(vector, vector.base() instanceof RowVector, "fields");
        RowVector structs = (RowVector) vector.base();
        FlatVector field = structs.fields()
                .get(Cells.checkIndex("field", index, structs.fields().size()));
        int count = vector.size();
        return new Selection(Arrays.copyOf(Cells.positions(vector, count), count), count).applyTo(field);
    }
}
