package dev.sluice.internal.group;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Gives the values of one key column small numbers, such that rows with one code have one value. One thread. */
abstract sealed class KeyCoder {
    /** A span that no direct index takes. */
    static final int TOO_WIDE = Integer.MAX_VALUE;

    final Decoded decoded = new Decoded();
    private boolean recoded;

    static KeyCoder of(Type type) {
        return Layout.of(type) == Layout.LONG ? new Range() : new Positions();
    }

    /** The fewest codes that this vector can need, known without reading it. */
    abstract int leastSpan(Vector vector);

    /** Prepares the {@link #codes} of a vector, and returns a bound on them. If that is too wide there are none. */
    abstract int load(Vector vector);

    abstract int[] codes();

    /** Forgets the values seen so far. */
    abstract void reset();

    /** Whether codes have changed their meaning since the last call. */
    final boolean takeRecoded() {
        boolean was = recoded;
        recoded = false;
        return was;
    }

    final void markRecoded() {
        recoded = true;
    }

    /** Codes a row by its position in a dictionary, or in any other base that its vector refers to. */
    private static final class Positions extends KeyCoder {
        /** Compared, never read, so it need not be open. */
        private @Nullable FlatVector base;

        @Override
        int leastSpan(Vector vector) {
            return vector instanceof FlatVector ? TOO_WIDE : vector.base().size();
        }

        @Override
        int load(Vector vector) {
            if (!vector.base().equals(base)) {
                base = vector.base();
                markRecoded();
            }
            decoded.set(vector);
            return vector.base().size();
        }

        @Override
        int[] codes() {
            return decoded.positions();
        }

        @Override
        void reset() {
            base = null;
        }
    }

    /** Codes a null as 0, and an integer by its place in a range that widens with the data. */
    private static final class Range extends KeyCoder {
        private static final int MAX_EXTENT = 1 << 28;

        private final NullRows nulls = new NullRows();
        private long low;

        /** How many values the range has. It may wrap around the ends of {@code long}, which keeps codes distinct. */
        private int extent;

        private long min = Long.MAX_VALUE;
        private long max = Long.MIN_VALUE;
        private int[] codes = {};

        @Override
        int leastSpan(Vector vector) {
            return extent + 1;
        }

        @Override
        int load(Vector vector) {
            int count = vector.size();
            codes = codes.length < count ? new int[count] : codes;
            long[] values = decoded.set(vector).longs();
            nulls.find(decoded);
            nulls.replace(values, low);
            if (!encode(values, count)) {
                widen(values, decoded.nulls(), count);
                encode(values, count);
            }
            nulls.replace(codes, 0);
            return extent + 1;
        }

        @Override
        int[] codes() {
            return codes;
        }

        @Override
        void reset() {
            extent = 0;
            min = Long.MAX_VALUE;
            max = Long.MIN_VALUE;
        }

        /** Returns whether every value was in the range. */
        private boolean encode(long[] values, int count) {
            long last = extent - 1L;
            long outside = 0;
            for (int i = 0; i < count; i++) {
                long offset = values[i] - low;
                outside |= offset | (last - offset);
                codes[i] = (int) offset + 1;
            }
            return outside >= 0;
        }

        private void widen(long[] values, boolean @Nullable [] isNull, int count) {
            for (int i = 0; i < count; i++) {
                if (isNull == null || !isNull[i]) {
                    min = Math.min(min, values[i]);
                    max = Math.max(max, values[i]);
                }
            }
            if (min > max) {
                return;
            }
            markRecoded();
            if (Long.compareUnsigned(max - min, MAX_EXTENT) > 0) {
                extent = TOO_WIDE - 1;
                return;
            }
            // Room on both sides, so that keys that drift widen the range only a logarithmic number of times.
            int slack = (int) (max - min) / 4;
            low = min - slack;
            extent = (int) (max - min) + 1 + 2 * slack;
        }
    }
}
