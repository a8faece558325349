package dev.sluice.internal.accumulate;

import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.VectorBuilder;
import java.util.function.IntBinaryOperator;

/** Ranks values of any type, by a stable merge sort of their positions in pool memory. */
final class SortedRanking implements Ranking {
    private final FlatVector values;
    private final IntBinaryOperator order;
    private final GrowingBuffer buffer;
    private long source;
    private long target;
    private int from;
    private int count;
    private int loaded;
    /** The length of the sorted runs in the source. */
    private long width;
    // What is left of the two runs being merged, and where their next position goes.
    private int left;
    private int leftEnd;
    private int right;
    private int rightEnd;
    private int written;

    /** Ranks by a comparison of two positions in {@code values}. */
    SortedRanking(Pool pool, FlatVector values, IntBinaryOperator order) {
        this.values = values;
        this.order = order;
        this.buffer = new GrowingBuffer(pool);
    }

    @Override
    public void start(int first, int length) {
        source = buffer.ensure(2L * Integer.BYTES * length);
        target = source + (long) Integer.BYTES * length;
        from = first;
        count = length;
        loaded = 0;
        width = 1;
        written = 0;
        rightEnd = 0;
    }

    @Override
    public boolean advanceTo(int rank) {
        int budget = ListFinishing.STRIDE;
        for (; loaded < count && budget > 0; loaded++, budget--) {
            Memory.setIntAt(source, loaded, from + loaded);
        }
        for (; width < count && budget > 0; budget--) {
            mergeOne();
        }
        return width >= count;
    }

    int positionAt(int rank) {
        return Memory.intAt(source, rank);
    }

    @Override
    public double doubleAt(int rank) {
        return ExactResults.toDouble((FixedVector) values, positionAt(rank)) / Doubles.unit(values.type());
    }

    @Override
    public void appendTo(VectorBuilder builder, int rank) {
        builder.append(values, positionAt(rank));
    }

    @Override
    public void close() {
        buffer.close();
    }

    private void mergeOne() {
        if (written == rightEnd) {
            left = written;
            leftEnd = (int) Math.min(count, left + width);
            right = leftEnd;
            rightEnd = (int) Math.min(count, right + width);
        }
        boolean takesLeft =
                right == rightEnd || (left < leftEnd && order.applyAsInt(positionAt(left), positionAt(right)) <= 0);
        Memory.setIntAt(target, written++, positionAt(takesLeft ? left++ : right++));
        if (written == count) {
            long merged = target;
            target = source;
            source = merged;
            width *= 2;
            written = 0;
            rightEnd = 0;
        }
    }
}
