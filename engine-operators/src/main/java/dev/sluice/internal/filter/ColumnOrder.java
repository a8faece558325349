package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/**
 * That {@code left < right} or, unless {@code less}, that {@code left >= right}, for two columns of one type whose values
 * are held as longs.
 */
public record ColumnOrder(String left, String right, boolean less) {
    public Condition compile(RowType input) {
        return new Compiled(input.indexOf(left), input.indexOf(right), less);
    }

    private static final class Compiled implements Condition {
        private final int left;
        private final int right;
        private final boolean less;
        private final Decoded decoded = new Decoded();
        private final Decoded other = new Decoded();

        Compiled(int left, int right, boolean less) {
            this.left = left;
            this.right = right;
            this.less = less;
        }

        @Override
        public int select(Block block, int[] rows, int count, int[] out) {
            boolean[] nulls = decoded.set(block.column(left), rows, count).nulls();
            nulls = either(nulls, other.set(block.column(right), rows, count).nulls(), count);
            if (nulls == null) {
                return keep(decoded.longs(), other.longs(), less ? 0 : 1, rows, count, out);
            }
            return select(block, out, NullSelector.keep(nulls, false, rows, count, out), out);
        }

        @Override
        public boolean narrow(Block block, RowMask mask) {
            PackedLanes lanes = PackedLanes.of(block.column(left));
            if (lanes == null || lanes != PackedLanes.of(block.column(right)) || !mask.isWorthReading(lanes.width())) {
                return false;
            }
            FixedVector lefts = (FixedVector) block.column(left);
            FixedVector rights = (FixedVector) block.column(right);
            lanes.keepLess(lefts, rights, less, mask);
            mask.dropNulls(lefts);
            mask.dropNulls(rights);
            return true;
        }

        private static boolean @Nullable [] either(boolean @Nullable [] first, boolean @Nullable [] second, int count) {
            if (first == null || second == null) {
                return first == null ? second : first;
            }
            for (int i = 0; i < count; i++) {
                first[i] |= second[i];
            }
            return first;
        }

        private static int keep(long[] lefts, long[] rights, int flip, int[] rows, int count, int[] out) {
            int kept = 0;
            for (int i = 0; i < count; i++) {
                long a = lefts[i];
                long b = rights[i];
                out[kept] = rows[i];
                // The sign of a - b, had it not overflowed: a comparison would become a branch.
                kept += (int) (((a & ~b) | (~(a ^ b) & (a - b))) >>> 63) ^ flip;
            }
            return kept;
        }
    }
}
