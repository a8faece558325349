package dev.sluice.internal.memory;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * The free parts of {@link Regions}, in a list for each class of sizes. No two of them touch. Taking or freeing a page is a
 * few links whatever their number, which keeps the cancel of a query with many pages short. Guarded by its owner.
 */
final class Gaps {
    /** Each doubling of size has 2 to the power of this many classes. */
    private static final int CLASS_BITS = 3;

    private final @Nullable Extent[] firstOfClass = new Extent[Long.SIZE << CLASS_BITS];
    private final BitSet classesWithGaps = new BitSet(firstOfClass.length);
    private long wholeRegionBytes;

    /** A part of a region, in use or not, that knows its neighbours. */
    static final class Extent {
        final ArrowBuf region;
        final long address;
        long size;
        private @Nullable Extent below;
        private @Nullable Extent above;
        private boolean isGap;
        private @Nullable Extent previousInClass;
        private @Nullable Extent nextInClass;

        Extent(ArrowBuf region, long address, long size) {
            this.region = region;
            this.address = address;
            this.size = size;
        }

        boolean isWholeRegion() {
            return below == null && above == null;
        }

        /** Shrinks to its first {@code bytes}, and returns the rest, if there is any. */
        @Nullable
        Extent cutAfter(long bytes) {
            if (bytes == size) {
                return null;
            }
            Extent rest = new Extent(region, address + bytes, size - bytes);
            rest.setAbove(above);
            setAbove(rest);
            size = bytes;
            return rest;
        }

        private void setAbove(@Nullable Extent next) {
            above = next;
            if (next != null) {
                next.below = this;
            }
        }
    }

    long wholeRegionBytes() {
        return wholeRegionBytes;
    }

    /** Cuts {@code size} bytes from a gap of the smallest class whose every gap has them. */
    @Nullable
    Extent take(long size) {
        int fitting = classesWithGaps.nextSetBit(classOf(size - 1) + 1);
        Extent gap = fitting < 0 ? null : firstOfClass[fitting];
        if (gap != null) {
            remove(gap);
            Extent rest = gap.cutAfter(size);
            if (rest != null) {
                add(rest);
            }
        }
        return gap;
    }

    /** Takes out the gaps that touch a freed extent, and returns one extent for it and them. */
    Extent joinNeighbours(Extent freed) {
        Extent joined = freed;
        if (freed.below != null && freed.below.isGap) {
            joined = freed.below;
            remove(joined);
            joined.size += freed.size;
            joined.setAbove(freed.above);
        }
        Extent above = joined.above;
        if (above != null && above.isGap) {
            remove(above);
            joined.size += above.size;
            joined.setAbove(above.above);
        }
        return joined;
    }

    /** Adds an extent that touches no gap. */
    void add(Extent gap) {
        int sizeClass = classOf(gap.size);
        gap.isGap = true;
        gap.nextInClass = firstOfClass[sizeClass];
        if (gap.nextInClass != null) {
            gap.nextInClass.previousInClass = gap;
        }
        firstOfClass[sizeClass] = gap;
        classesWithGaps.set(sizeClass);
        wholeRegionBytes += gap.isWholeRegion() ? gap.size : 0;
    }

    List<Extent> takeWholeRegions() {
        List<Extent> whole = new ArrayList<>();
        for (int sizeClass = firstOfClass.length - 1; wholeRegionBytes > 0; sizeClass--) {
            for (Extent gap = firstOfClass[sizeClass], next; gap != null; gap = next) {
                next = gap.nextInClass;
                if (gap.isWholeRegion()) {
                    remove(gap);
                    whole.add(gap);
                }
            }
        }
        return whole;
    }

    private void remove(Extent gap) {
        gap.isGap = false;
        if (gap.nextInClass != null) {
            gap.nextInClass.previousInClass = gap.previousInClass;
        }
        if (gap.previousInClass != null) {
            gap.previousInClass.nextInClass = gap.nextInClass;
        } else {
            int sizeClass = classOf(gap.size);
            firstOfClass[sizeClass] = gap.nextInClass;
            classesWithGaps.set(sizeClass, gap.nextInClass != null);
        }
        gap.previousInClass = null;
        gap.nextInClass = null;
        wholeRegionBytes -= gap.isWholeRegion() ? gap.size : 0;
    }

    private static int classOf(long size) {
        int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(size) - CLASS_BITS);
        return (shift << CLASS_BITS) + (int) (size >>> shift);
    }
}
