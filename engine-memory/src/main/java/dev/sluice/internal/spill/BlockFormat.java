package dev.sluice.internal.spill;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.memory.RefCounted;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Bits;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A block as bytes: its row count, then each column's buffers as they lie in memory when flat.
 *
 * <pre>
 * vector = hasNulls [validity] (fixed | bytes | array | row)
 * fixed  = width values
 * bytes  = offsets length data
 * array  = offsets length vector
 * row    = vector...
 * </pre>
 *
 * <p>Reading acts on a size only once it is known to fit in what is left of the block, and looks at no offset. The block is
 * handed out after its checksum has matched.
 */
final class BlockFormat {
    private BlockFormat() {}

    static void write(Block block, BlockOutput out, Pool pool) {
        out.putInt(block.rowCount());
        Decoded decoded = new Decoded();
        for (int i = 0; i < block.type().size(); i++) {
            try (FlatVector column = flatten(block.column(i), decoded, pool)) {
                write(column, block.rowCount(), out, pool);
            }
        }
    }

    static Block read(RowType type, BlockInput in, Pool pool) {
        int rows = in.getSize();
        Block block = Block.make(type, rows, index -> read(type.type(index), rows, in, pool));
        try {
            in.verify();
            return block;
        } catch (RuntimeException | Error e) {
            block.close();
            throw e;
        }
    }

    /** Values that are held narrow stay so, which a builder would undo. */
    private static FlatVector flatten(Vector vector, Decoded decoded, Pool pool) {
        if (!(vector instanceof FlatVector) && vector.base() instanceof FixedVector base && !base.isWide()) {
            decoded.set(vector);
            return FixedVector.ofLongs(
                    pool, base.type(), base.width(), decoded.longs(), decoded.nulls(), vector.size());
        }
        return Vectors.flatten(pool, vector);
    }

    /** Writes the first {@code size} rows, and nothing that only other rows use. */
    private static void write(FlatVector vector, int size, BlockOutput out, Pool pool) {
        if (vector instanceof ArrayVector array && array.startAt(0) != 0) {
            try (FlatVector fromFirstElement = Vectors.copy(pool, array, Rows.all(size), size)) {
                write(fromFirstElement, size, out, pool);
            }
            return;
        }
        out.putInt(vector.mayHaveNulls() ? 1 : 0);
        if (vector.mayHaveNulls()) {
            out.put(vector.validity(), Bits.bytesFor(size));
        }
        if (vector instanceof FixedVector fixed) {
            out.putInt(fixed.width());
            out.put(fixed.address(), (long) fixed.width() * size);
        } else if (vector instanceof BytesVector bytes) {
            out.put(bytes.addressAt(0), writeOffsets(bytes.offsets(), size, out));
        } else if (vector instanceof ArrayVector array) {
            write(array.elements(), writeOffsets(array.offsets(), size, out), out, pool);
        } else {
            ((RowVector) vector).fields().forEach(field -> write(field, size, out, pool));
        }
    }

    /** Writes offsets that start at zero, then the length that they span, which it returns. */
    private static int writeOffsets(long offsets, int size, BlockOutput out) {
        int first = Memory.intAt(offsets, 0);
        if (first == 0) {
            out.put(offsets, offsetBytes(size));
        } else {
            for (int i = 0; i <= size; i++) {
                out.putInt(Memory.intAt(offsets, i) - first);
            }
        }
        int length = Memory.intAt(offsets, size) - first;
        out.putInt(length);
        return length;
    }

    private static FlatVector read(Type type, int size, BlockInput in, Pool pool) {
        List<RefCounted> parts = new ArrayList<>(3);
        try {
            Buffer validity = in.getSize() == 0 ? null : keep(parts, in.get(Bits.bytesFor(size), pool));
            return switch (Layout.of(type)) {
                case LONG, DOUBLE, WIDE_DECIMAL, INTERVAL -> {
                    int width = in.getSize();
                    Buffer values = in.get((long) width * size, pool);
                    yield new FixedVector(type, size, validity, values, values.address(), width);
                }
                case BYTES -> {
                    Buffer offsets = keep(parts, in.get(offsetBytes(size), pool));
                    yield new BytesVector(type, size, validity, offsets, in.get(in.getSize(), pool));
                }
                case ARRAY -> {
                    Buffer offsets = keep(parts, in.get(offsetBytes(size), pool));
                    yield new ArrayVector(type, size, validity, offsets, read(type.element(), in.getSize(), in, pool));
                }
                case ROW -> {
                    List<FlatVector> fields = new ArrayList<>();
                    for (Type field : type.fields().types()) {
                        fields.add(keep(parts, read(field, size, in, pool)));
                    }
                    yield new RowVector(type, size, validity, fields);
                }
            };
        } catch (RuntimeException | Error e) {
            parts.forEach(RefCounted::close);
            throw e;
        }
    }

    private static <T extends RefCounted> T keep(List<RefCounted> parts, T part) {
        parts.add(part);
        return part;
    }

    private static long offsetBytes(int size) {
        return Integer.BYTES * (size + 1L);
    }
}
