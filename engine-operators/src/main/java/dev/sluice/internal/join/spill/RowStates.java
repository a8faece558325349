package dev.sluice.internal.join.spill;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The last column of every spilled row, which says what the row has met so far. A state only rises, so rows can be joined
 * with one part of the other side after another.
 */
public final class RowStates {
    private RowStates() {}

    /** Names the columns by position, so that none can clash with the state's. */
    public static RowType addedTo(RowType side) {
        return RowType.of(
                IntStream.rangeClosed(0, side.size())
                        .mapToObj(Integer::toString)
                        .toList(),
                Stream.concat(side.types().stream(), Stream.of(Type.TINYINT)).toList());
    }

    /** The {@link Verdicts} of a spilled block. */
    public static byte[] of(Block rows) {
        long[] values = new Decoded().set(rows.column(rows.type().size() - 1)).longs();
        byte[] states = new byte[rows.rowCount()];
        for (int row = 0; row < states.length; row++) {
            states[row] = (byte) values[row];
        }
        return states;
    }

    /** The rows of a spilled block with other states. */
    public static Block replace(Pool pool, Block rows, byte[] states) {
        int last = rows.type().size() - 1;
        return Block.make(
                rows.type(),
                rows.rowCount(),
                channel -> channel < last ? rows.column(channel).retain() : vector(pool, states, rows.rowCount()));
    }

    static Vector vector(Pool pool, byte[] states, int count) {
        FixedVector vector = FixedVector.allocate(pool, Type.TINYINT, Byte.BYTES, null, count);
        long address = vector.address();
        for (int row = 0; row < count; row++) {
            Memory.setByteAt(address, row, states[row]);
        }
        return vector;
    }
}
