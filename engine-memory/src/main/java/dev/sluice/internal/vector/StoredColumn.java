package dev.sluice.internal.vector;

import static dev.sluice.internal.vector.StoredRows.PAGE_MASK;
import static dev.sluice.internal.vector.StoredRows.PAGE_SHIFT;

import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of {@link StoredRows}, read by row id. Valid while they are open. */
public final class StoredColumn {
    private final Type type;
    private final FlatVector[] pages;
    private final boolean mayHaveNulls;

    /** The width that all pages have; 0 if they are not fixed, or are 16 bytes wide anywhere. */
    private final int narrowWidth;

    // For each page, so that a read by id follows no reference: its fixed values and its validity.
    private final long[] addresses;
    private final long[] validities;

    StoredColumn(Type type, List<Block> blocks, int channel) {
        this(
                type,
                blocks.stream().map(block -> (FlatVector) block.column(channel)).toArray(FlatVector[]::new));
    }

    /** A view of borrowed pages. */
    public StoredColumn(Type type, FlatVector[] pages) {
        this.type = type;
        this.pages = pages;
        this.addresses = new long[pages.length];
        this.validities = new long[pages.length];
        boolean nulls = false;
        boolean narrow = Layout.of(type).isFixed();
        for (int i = 0; i < pages.length; i++) {
            nulls |= pages[i].mayHaveNulls();
            validities[i] = pages[i].validity();
            if (pages[i] instanceof FixedVector fixed) {
                addresses[i] = fixed.address();
                narrow &= !fixed.isWide();
            }
        }
        this.mayHaveNulls = nulls;
        this.narrowWidth = narrow ? Layout.widthOf(type) : 0;
    }

    public boolean mayHaveNulls() {
        return mayHaveNulls;
    }

    /** The vector that holds a row, at position {@code id & PAGE_MASK}. Borrowed. */
    public FlatVector pageOf(int id) {
        return pages[id >>> PAGE_SHIFT];
    }

    public boolean isNull(int id) {
        long validity = validities[id >>> PAGE_SHIFT];
        return validity != 0 && !Bits.get(validity, id & PAGE_MASK);
    }

    /** Sets {@code out[i]} to the fixed value, or its low word, of row {@code ids[i]}, for a run of indices. */
    public void readLongs(int[] ids, int from, int to, long[] out) {
        if (narrowWidth == Long.BYTES) {
            for (int i = from; i < to; i++) {
                out[i] = Memory.longAt(addresses[ids[i] >>> PAGE_SHIFT], ids[i] & PAGE_MASK);
            }
        } else if (narrowWidth == Integer.BYTES) {
            for (int i = from; i < to; i++) {
                out[i] = Memory.intAt(addresses[ids[i] >>> PAGE_SHIFT], ids[i] & PAGE_MASK);
            }
        } else {
            for (int i = from; i < to; i++) {
                out[i] = ((FixedVector) pageOf(ids[i])).longAt(ids[i] & PAGE_MASK);
            }
        }
    }

    /** Copies the values of the first {@code count} of {@code ids}. */
    public FlatVector gather(Pool pool, int[] ids, int count) {
        return gather(pool, ids, nulls(ids, count), count);
    }

    /** Like {@link #gather}, with a null for each negative id. The column must have a row. */
    public FlatVector gatherOrNull(Pool pool, int[] ids, int count) {
        int[] readable = new int[count];
        boolean[] nulls = new boolean[count];
        for (int i = 0; i < count; i++) {
            readable[i] = Math.max(0, ids[i]);
            nulls[i] = ids[i] < 0 || isNull(readable[i]);
        }
        return gather(pool, readable, nulls, count);
    }

    private FlatVector gather(Pool pool, int[] ids, boolean @Nullable [] nulls, int count) {
        if (narrowWidth == Long.BYTES || narrowWidth == Integer.BYTES) {
            return gatherWords(pool, ids, nulls, count);
        }
        if (Layout.of(type) == Layout.BYTES) {
            return gatherBytes(pool, ids, nulls, count);
        }
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            builder.expect(count);
            for (int i = 0; i < count; i++) {
                if (nulls != null && nulls[i]) {
                    builder.appendNull();
                } else {
                    builder.append(pageOf(ids[i]), ids[i] & PAGE_MASK);
                }
            }
            return builder.build();
        }
    }

    private FlatVector gatherWords(Pool pool, int[] ids, boolean @Nullable [] nulls, int count) {
        FixedVector gathered = FixedVector.allocate(pool, type, narrowWidth, nulls, count);
        long target = gathered.address();
        if (narrowWidth == Long.BYTES) {
            for (int i = 0; i < count; i++) {
                Memory.setLongAt(target, i, Memory.longAt(addresses[ids[i] >>> PAGE_SHIFT], ids[i] & PAGE_MASK));
            }
        } else {
            for (int i = 0; i < count; i++) {
                Memory.setIntAt(target, i, Memory.intAt(addresses[ids[i] >>> PAGE_SHIFT], ids[i] & PAGE_MASK));
            }
        }
        return gathered;
    }

    /** Finds every value before it copies any, so that the cache misses of each loop overlap. */
    private FlatVector gatherBytes(Pool pool, int[] ids, boolean @Nullable [] nulls, int count) {
        try (GrowingBuffer offsets = new GrowingBuffer(pool);
                GrowingBuffer data = new GrowingBuffer(pool)) {
            long starts = offsets.ensure(Integer.BYTES * (count + 1L));
            long[] sources = new long[count];
            long total = 0;
            for (int i = 0; i < count; i++) {
                BytesVector page = (BytesVector) pageOf(ids[i]);
                sources[i] = page.addressAt(ids[i] & PAGE_MASK);
                Memory.setIntAt(starts, i, (int) total);
                total += nulls != null && nulls[i] ? 0 : page.lengthAt(ids[i] & PAGE_MASK);
            }
            Memory.setIntAt(starts, count, Offsets.checked(total));
            long target = data.ensure(Math.max(1, total));
            for (int i = 0; i < count; i++) {
                int start = Memory.intAt(starts, i);
                Bytes.copy(sources[i], target + start, Memory.intAt(starts, i + 1) - start);
            }
            return new BytesVector(type, count, Bits.validity(pool, nulls, count), offsets.take(), data.take());
        }
    }

    private boolean @Nullable [] nulls(int[] ids, int count) {
        if (!mayHaveNulls) {
            return null;
        }
        boolean[] nulls = new boolean[count];
        for (int i = 0; i < count; i++) {
            nulls[i] = isNull(ids[i]);
        }
        return nulls;
    }
}
