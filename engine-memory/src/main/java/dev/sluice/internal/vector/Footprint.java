package dev.sluice.internal.vector;

/** What rows cost in memory, where {@link Block#bytes}, an average over flat values, would mislead. */
public final class Footprint {
    /** Below this, what a block pins is lost in the rounding of its buffers. */
    private static final long NEGLIGIBLE_BYTES = 4 << 10;

    /** Blocks often share what they pin, as with a dictionary, so that none is made to answer for a great deal. */
    private static final long MAX_SURPLUS_BYTES = 256 << 10;

    private Footprint() {}

    /** What a block counts for in a queue: its values, and some of any far larger buffers that it keeps alive. */
    public static long queued(Block block) {
        long bytes = block.bytes();
        long pinned = 0;
        for (int i = 0; i < block.type().size(); i++) {
            pinned += pinned(block.column(i).base());
        }
        return bytes + Math.max(0, Math.min(MAX_SURPLUS_BYTES, pinned - 2 * bytes - NEGLIGIBLE_BYTES));
    }

    /** The bytes of a flat copy of a run of rows. It visits each row of an encoded column of varying width. */
    public static long flat(Block block, int from, int count) {
        long bytes = 0;
        for (int i = 0; i < block.type().size(); i++) {
            Vector column = block.column(i);
            FlatVector base = column.base();
            if (base == column || base instanceof FixedVector) {
                bytes += flat(base, from, from + count);
                continue;
            }
            for (int row = from; row < from + count; row++) {
                int position = column.position(row);
                bytes += flat(base, position, position + 1);
            }
        }
        return bytes;
    }

    private static long flat(FlatVector vector, int from, int end) {
        long offsets = (long) Integer.BYTES * (end - from);
        if (vector instanceof FixedVector fixed) {
            return (long) fixed.width() * (end - from);
        } else if (vector instanceof BytesVector strings) {
            return offsets + strings.addressAt(end) - strings.addressAt(from);
        } else if (vector instanceof ArrayVector lists) {
            return offsets + flat(lists.elements(), lists.startAt(from), lists.startAt(end));
        }
        long bytes = 0;
        for (FlatVector field : ((RowVector) vector).fields()) {
            bytes += flat(field, from, end);
        }
        return bytes;
    }

    private static long pinned(FlatVector vector) {
        if (vector instanceof FixedVector fixed) {
            return fixed.buffer().capacity();
        } else if (vector instanceof BytesVector strings) {
            return (long) Integer.BYTES * strings.size() + strings.buffer().capacity();
        } else if (vector instanceof ArrayVector lists) {
            return (long) Integer.BYTES * lists.size() + pinned(lists.elements());
        }
        return ((RowVector) vector)
                .fields().stream().mapToLong(Footprint::pinned).sum();
    }
}
