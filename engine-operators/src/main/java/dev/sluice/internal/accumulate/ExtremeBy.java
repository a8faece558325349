package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;

/** The least or greatest key, and the value beside it. Only the values of rows that take the lead are read. */
final class ExtremeBy implements Accumulator {
    private final int direction;
    private final ByteSlots values;
    private final ByteSlots keys;
    private int[] leaders = {};

    ExtremeBy(GroupMemory memory, Type value, Type key, boolean greatest) {
        this.direction = greatest ? 1 : -1;
        this.values = new ByteSlots(memory, value);
        this.keys = new ByteSlots(memory, key);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        int rows = groups.rows();
        int[] ids = groups.ids();
        leaders = leaders.length < rows ? new int[rows] : leaders;
        keys.load(arguments.get(1), Rows.all(rows), rows, groups.total());
        int count = 0;
        for (int row = 0; row < rows; row++) {
            if (keys.beats(row, ids[row], direction)) {
                keys.keep(row, ids[row]);
                leaders[count++] = row;
            }
        }
        values.load(arguments.get(0), leaders, count, groups.total());
        for (int i = 0; i < count; i++) {
            values.keep(i, ids[leaders[i]]);
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        return (column == 0 ? values : keys).read(from, count);
    }
}
