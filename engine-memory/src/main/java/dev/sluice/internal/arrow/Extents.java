package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Lanes;
import dev.sluice.internal.vector.Offsets;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Where each string or list of a run starts and ends. Each foreign offset is read once, and what was read is both
 * checked and kept, so a writer that races with the import cannot slip one past the check.
 */
final class Extents {
    private final Run run;
    private final long address;
    private final int width;
    private final int stride;
    private final long first;
    private final long last;

    private Extents(Run run, long address, int width, int stride, long limit) {
        this.run = run;
        this.address = address;
        this.width = width;
        this.stride = stride;
        this.first = run.count() == 0 ? 0 : offset(0);
        this.last = run.count() == 0 ? 0 : offset(run.count());
        if (first < 0 || last < first || last > limit) {
            throw new SluiceException(
                    MALFORMED_VECTOR,
                    "offsets run from " + first + " to " + last + " in data whose length is " + limit);
        }
        Offsets.checked(last - first);
    }

    /** The extents of a run whose offsets must not pass {@code limit}. */
    static Extents of(Run run, ArrowType spelling, long limit) {
        return switch (spelling.getTypeID()) {
            case FixedSizeBinary ->
                new Extents(run, 0, 0, ((ArrowType.FixedSizeBinary) spelling).getByteWidth(), limit);
            case FixedSizeList -> new Extents(run, 0, 0, ((ArrowType.FixedSizeList) spelling).getListSize(), limit);
            case LargeUtf8, LargeBinary, LargeList -> stored(run, Long.BYTES, limit);
            default -> stored(run, Integer.BYTES, limit);
        };
    }

    private static Extents stored(Run run, int width, long limit) {
        long bytes = run.count() == 0 ? 0 : width * (run.from() + 1L + run.count());
        Buffer offsets = run.buffers().get(run.vector().getOffsetBuffer(), bytes, "offset");
        return new Extents(run, offsets.address() + (long) width * run.from(), width, 0, limit);
    }

    long first() {
        return first;
    }

    long last() {
        return last;
    }

    /** The engine's own 32-bit offsets, which count from {@code origin}. */
    Buffer copy(long origin) {
        try (Buffer copy = run.pool().allocate(Integer.BYTES * (run.count() + 1L))) {
            long target = copy.address();
            long start = first;
            Memory.putInt(target, (int) (start - origin));
            for (int row = 0, count = run.count(); row < count; row++) {
                long end = offset(row + 1);
                if (end < start || end > last) {
                    throw run.malformed(row, "has offsets " + start + " and " + end + ", which are out of order");
                }
                Memory.setIntAt(target, row + 1, (int) (end - origin));
                start = end;
            }
            return copy.retain();
        }
    }

    private long offset(int row) {
        return width == 0 ? stride * ((long) run.from() + row) : Lanes.get(address, width, row);
    }
}
