package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Page;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Bits;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Lanes;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Turns a block into an Arrow root. Values and string bytes are shared where the layouts agree; validity and offsets
 * are always copies, so that writing to the root cannot steer the engine's addresses. One thread.
 */
public final class ArrowExport {
    private static final long NANOS_PER_MICRO = 1_000;

    private final BufferAllocator allocator;

    /** Where copies are made before they pass to the allocator. */
    private final Pool scratch;

    private ArrowExport(BufferAllocator allocator, Pool scratch) {
        this.allocator = allocator;
        this.scratch = scratch;
    }

    /** A root that is charged to {@code allocator} alone, and needs neither the block nor its pool to stay open. */
    public static VectorSchemaRoot root(Block block, BufferAllocator allocator) {
        Schema schema = ArrowTypes.schema(block.type());
        List<FieldVector> vectors = new ArrayList<>();
        try (Pool scratch = Pool.standalone("the export to Arrow")) {
            ArrowExport export = new ArrowExport(allocator, scratch);
            for (Field field : schema.getFields()) {
                Vector column = block.column(vectors.size());
                FieldVector target = field.createVector(allocator);
                vectors.add(target);
                export.loadColumn(target, column);
            }
            return new VectorSchemaRoot(schema, vectors, block.rowCount());
        } catch (RuntimeException | Error e) {
            vectors.forEach(FieldVector::close);
            throw e;
        }
    }

    private void loadColumn(FieldVector target, Vector column) {
        try (FlatVector flat = Vectors.flatten(scratch, column)) {
            load(target, flat, 0, flat.size());
        } catch (SluiceException e) {
            throw ArrowTypes.inColumn(target.getName(), e);
        } catch (OutOfMemoryException e) {
            throw new SluiceException(
                    MEMORY_LIMIT, "the allocator has no room for column \"" + target.getName() + "\"", e);
        }
    }

    private void load(FieldVector target, FlatVector source, int from, int count) {
        List<ArrowBuf> buffers = new ArrayList<>();
        try (Buffer validity = Bitmaps.copy(scratch, source.validity(), from, count, 0)) {
            buffers.add(validity == null ? allocator.getEmpty() : lend(validity, Bits.bytesFor(count)));
            if (source instanceof FixedVector fixed) {
                buffers.add(values(fixed, from, count));
            } else if (source instanceof BytesVector strings) {
                long start = strings.addressAt(from);
                buffers.add(offsets(strings.offsets(), from, count));
                buffers.add(lend(strings.buffer(), start, strings.addressAt(from + count) - start));
            } else if (source instanceof ArrayVector lists) {
                int start = lists.startAt(from);
                buffers.add(offsets(lists.offsets(), from, count));
                load(
                        target.getChildrenFromFields().get(0),
                        lists.elements(),
                        start,
                        lists.startAt(from + count) - start);
            } else {
                List<FieldVector> children = target.getChildrenFromFields();
                for (int i = 0; i < children.size(); i++) {
                    load(children.get(i), ((RowVector) source).fields().get(i), from, count);
                }
            }
            int nulls = count - Bitmaps.countSet(source.validity(), from, count);
            target.loadFieldBuffers(new ArrowFieldNode(count, nulls), buffers);
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
    }

    private ArrowBuf offsets(long source, int from, int count) {
        long bytes = Integer.BYTES * (count + 1L);
        try (Buffer copy = scratch.allocate(bytes)) {
            int origin = Memory.intAt(source, from);
            for (int row = 0; row <= count; row++) {
                Memory.setIntAt(copy.address(), row, Memory.intAt(source, from + row) - origin);
            }
            return lend(copy, bytes);
        }
    }

    private ArrowBuf values(FixedVector source, int from, int count) {
        Type.Kind kind = source.type().kind();
        if (kind == Type.Kind.BOOLEAN) {
            return bits(source, from, count);
        }
        int width = kind == Type.Kind.DECIMAL ? Int128.BYTES : Layout.widthOf(source.type());
        long bytes = (long) width * count;
        if (source.width() == width && kind != Type.Kind.INTERVAL) {
            return lend(source.buffer(), source.address() + (long) width * from, bytes);
        }
        try (Buffer copy = scratch.allocate(bytes)) {
            for (int row = 0; row < count; row++) {
                Lanes.set(copy.address(), width, row, source.longAt(from + row));
            }
            for (int row = 0; kind == Type.Kind.INTERVAL && row < count; row++) {
                Memory.putLong(copy.address() + (long) width * row + Long.BYTES, nanos(source, from + row));
            }
            return lend(copy, bytes);
        }
    }

    private static long nanos(FixedVector intervals, int position) {
        try {
            return intervals.isNull(position) ? 0 : Math.multiplyExact(intervals.highAt(position), NANOS_PER_MICRO);
        } catch (ArithmeticException e) {
            throw new SluiceException(
                    NUMERIC_OVERFLOW, "Arrow holds at most 292 years in the time part of an interval");
        }
    }

    private ArrowBuf bits(FixedVector booleans, int from, int count) {
        try (Buffer bits = scratch.allocateZeroed(Bits.bytesFor(count))) {
            for (int row = 0; row < count; row++) {
                if (booleans.longAt(from + row) != 0) {
                    Bits.set(bits.address(), row);
                }
            }
            return lend(bits, Bits.bytesFor(count));
        }
    }

    private ArrowBuf lend(Buffer buffer, long bytes) {
        return lend(buffer, buffer.address(), bytes);
    }

    private ArrowBuf lend(Buffer buffer, long address, long bytes) {
        if (bytes == 0) {
            return allocator.getEmpty();
        }
        Loan loan = new Loan(buffer.lend(), address, bytes);
        try {
            return allocator.wrapForeignAllocation(loan);
        } catch (RuntimeException | Error e) {
            loan.release0();
            throw e;
        }
    }

    /** Part of a page, as an allocation of Arrow's. Arrow releases it after some failures and not after others. */
    private static final class Loan extends ForeignAllocation {
        private final Page page;
        private final AtomicBoolean released = new AtomicBoolean();

        Loan(Page page, long address, long bytes) {
            super(bytes, address);
            this.page = page;
        }

        @Override
        protected void release0() {
            if (!released.getAndSet(true)) {
                page.close();
            }
        }
    }
}
