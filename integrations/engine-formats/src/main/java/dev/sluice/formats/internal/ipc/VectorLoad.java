package dev.sluice.formats.internal.ipc;

import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.SourceMemory;
import dev.sluice.memory.MemoryCharge;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BufferLayout;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Brings the buffers of one column of one record batch off the heap, a step at a time, and loads them into a vector. It
 * copies through arrays, which needs no JVM flag. For one thread at a time.
 */
final class VectorLoad implements AutoCloseable {
    private static final int STEP_BYTES = 128 << 10;

    private final StoredVector column;
    private final @Nullable BufferCodec codec;
    private final SourceMemory memory;
    private final ChargedAllocations allocations;
    private final BufferAllocator allocator;
    private final List<Range> ranges;
    private final List<ArrowBuf> buffers = new ArrayList<>();

    /** The bytes of the file that have yet to be copied to the end of the last buffer. */
    private Range uncopied = new Range(0, 0);

    VectorLoad(StoredVector column, @Nullable BufferCodec codec, SourceMemory memory) {
        this.column = column;
        this.codec = codec;
        this.memory = memory;
        this.allocations = new ChargedAllocations(memory.pool());
        this.allocator = allocations.allocator();
        this.ranges = column.allBuffers();
    }

    boolean isComplete() {
        return buffers.size() == ranges.size() && uncopied.length() == 0;
    }

    /** Does some of what is left, unless bytes or memory are missing, and returns the bytes that it made. */
    long step(MessageCursor input) {
        if (uncopied.length() > 0) {
            return copy(input);
        }
        Range range = ranges.get(buffers.size());
        if (codec == null || range.length() == 0) {
            startCopy(range);
            return 0;
        }
        if (range.length() < Long.BYTES) {
            throw malformed("a compressed buffer has no length");
        }
        ByteBuffer prefix = input.read(range.offset(), Long.BYTES);
        if (prefix == null) {
            return 0;
        }
        long claimed = prefix.getLong(0);
        if (claimed == BufferCodec.UNCOMPRESSED) {
            startCopy(new Range(range.offset() + Long.BYTES, range.length() - Long.BYTES));
            return 0;
        }
        return inflate(input, codec, range, claimed);
    }

    long bytes() {
        return buffers.stream().mapToLong(ArrowBuf::capacity).sum();
    }

    /** The complete column, for the caller to close before this. Its contents have not been checked. */
    FieldVector toVector() {
        FieldVector vector = column.field().loaded().createVector(allocator);
        try {
            load(vector, column, List.copyOf(buffers).iterator());
            return vector;
        } catch (RuntimeException | Error e) {
            vector.close();
            throw e;
        }
    }

    @Override
    public void close() {
        buffers.forEach(ArrowBuf::close);
        buffers.clear();
        allocations.close();
    }

    private void startCopy(Range range) {
        if (memory.mayGrow(range.length())) {
            allocate(range.length());
            uncopied = range;
        }
    }

    private int copy(MessageCursor input) {
        int length = (int) Math.min(STEP_BYTES, uncopied.length());
        ByteBuffer bytes = input.read(uncopied.offset(), length);
        if (bytes == null) {
            return 0;
        }
        ArrowBuf target = buffers.get(buffers.size() - 1);
        target.setBytes(target.capacity() - uncopied.length(), bytes.array(), bytes.arrayOffset(), length);
        uncopied = new Range(uncopied.offset() + length, uncopied.length() - length);
        return length;
    }

    private int inflate(MessageCursor input, BufferCodec codec, Range range, long claimed) {
        int packed = Faults.checkLimit("a compressed buffer", range.length(), BufferCodec.MAX_BUFFER_BYTES);
        if (claimed < 0 || claimed > (long) packed * codec.maxRatio) {
            throw malformed("a compressed buffer of " + packed + " bytes claims to hold " + claimed);
        }
        int length = Faults.checkLimit("a decompressed buffer", claimed, BufferCodec.MAX_BUFFER_BYTES);
        ByteBuffer bytes = input.read(range.offset(), packed);
        if (bytes == null || !memory.mayGrow(2L * length)) {
            return 0;
        }
        ArrowBuf target = allocate(length);
        if (length > 0) {
            try (MemoryCharge ignored = memory.pool().charge(length)) {
                byte[] plain = new byte[length];
                codec.inflate(bytes.position(Long.BYTES), plain);
                target.setBytes(0, plain);
            }
        }
        return length;
    }

    private void load(FieldVector target, StoredVector source, Iterator<ArrowBuf> rest) {
        List<ArrowBuf> own = new ArrayList<>();
        source.buffers().forEach(range -> own.add(rest.next()));
        checkCount(source, own);
        if (!own.isEmpty() && source.node().getNullCount() == 0) {
            own.set(0, allocator.getEmpty());
        }
        if (source.field().stored() instanceof ArrowType.Decimal decimal && decimal.getBitWidth() <= Long.SIZE) {
            own.set(1, widen(own.get(1), decimal.getBitWidth(), source.node().getLength()));
        }
        target.loadFieldBuffers(source.node(), own);
        List<FieldVector> children = target.getChildrenFromFields();
        for (int index = 0; index < source.children().size(); index++) {
            load(children.get(index), source.children().get(index), rest);
        }
    }

    /** Loading allocates for the claimed count, so first the buffer after the validity must have a slot for each value. */
    private static void checkCount(StoredVector source, List<ArrowBuf> own) {
        ArrowType type = source.field().stored();
        List<BufferLayout> layouts = TypeLayout.getTypeLayout(type).getBufferLayouts();
        if (layouts.size() < 2) {
            return;
        }
        long slotBits = layouts.get(1).getTypeBitWidth();
        if (type instanceof ArrowType.FixedSizeBinary binary) {
            slotBits = (long) Byte.SIZE * binary.getByteWidth();
        }
        if (slotBits < 0
                || (slotBits > 0
                        && own.get(1).capacity() * Byte.SIZE / slotBits
                                < source.node().getLength())) {
            throw malformed("a buffer of " + own.get(1).capacity() + " bytes cannot hold "
                    + source.node().getLength() + " values of " + type);
        }
    }

    private ArrowBuf widen(ArrowBuf narrow, int bits, int count) {
        ArrowBuf wide = allocate((long) DecimalVector.TYPE_WIDTH * count);
        for (long row = 0; row < count; row++) {
            long value = bits == Long.SIZE ? narrow.getLong(Long.BYTES * row) : narrow.getInt(Integer.BYTES * row);
            wide.setLong(DecimalVector.TYPE_WIDTH * row, value);
            wide.setLong(DecimalVector.TYPE_WIDTH * row + Long.BYTES, value >> (Long.SIZE - 1));
        }
        return wide;
    }

    private ArrowBuf allocate(long bytes) {
        ArrowBuf buffer = allocator.buffer(bytes);
        buffers.add(buffer);
        return buffer;
    }
}
