package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;

/** The least or greatest of strings, intervals or nested values. */
final class BytesExtreme implements Accumulator {
    private final int direction;
    private final ByteSlots extremes;

    BytesExtreme(GroupMemory memory, Type type, boolean greatest) {
        this.direction = greatest ? 1 : -1;
        this.extremes = new ByteSlots(memory, type);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        int rows = groups.rows();
        int[] ids = groups.ids();
        extremes.load(arguments.get(0), Rows.all(rows), rows, groups.total());
        for (int i = 0; i < rows; i++) {
            if (extremes.beats(i, ids[i], direction)) {
                extremes.keep(i, ids[i]);
            }
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        return extremes.read(from, count);
    }
}
