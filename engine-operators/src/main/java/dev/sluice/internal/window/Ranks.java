package dev.sluice.internal.window;

import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;

/** The functions of a row's place in its partition alone. One thread. */
final class Ranks {
    private final Segment segment;
    private long denseRank;

    Ranks(Segment segment) {
        this.segment = segment;
    }

    Vector rowNumber(Places rows) {
        long[] numbers = new long[rows.count];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = 1L + rows.first + i - rows.partitionStarts[i];
        }
        return vectorOf(numbers);
    }

    Vector rank(Places rows) {
        long[] ranks = new long[rows.count];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = 1L + rows.peerStarts[i] - rows.partitionStarts[i];
        }
        return vectorOf(ranks);
    }

    Vector denseRank(Places rows) {
        long[] ranks = new long[rows.count];
        for (int i = 0; i < ranks.length; i++) {
            int row = rows.first + i;
            denseRank = row == rows.partitionStarts[i] ? 1 : denseRank + (row == rows.peerStarts[i] ? 1 : 0);
            ranks[i] = denseRank;
        }
        return vectorOf(ranks);
    }

    Vector percentRank(Places rows) {
        double[] shares = new double[rows.count];
        for (int i = 0; i < shares.length; i++) {
            int start = rows.partitionStarts[i];
            shares[i] = (double) (rows.peerStarts[i] - start) / Math.max(1, rows.partitionEnds[i] - start - 1);
        }
        return vectorOf(shares);
    }

    Vector cumeDist(Places rows) {
        double[] shares = new double[rows.count];
        for (int i = 0; i < shares.length; i++) {
            int start = rows.partitionStarts[i];
            shares[i] = (double) (rows.peerEnds[i] - start) / (rows.partitionEnds[i] - start);
        }
        return vectorOf(shares);
    }

    /** The first buckets have one row more than the others. */
    Vector ntile(Places rows, long buckets) {
        long[] numbers = new long[rows.count];
        for (int i = 0; i < numbers.length; i++) {
            int index = rows.first + i - rows.partitionStarts[i];
            int size = rows.partitionEnds[i] - rows.partitionStarts[i];
            long small = size / buckets;
            long larger = size % buckets;
            numbers[i] = 1 + (index < larger * (small + 1) ? index / (small + 1) : (index - larger) / small);
        }
        return vectorOf(numbers);
    }

    private Vector vectorOf(long[] values) {
        return FixedVector.ofLongs(segment.pool(), Type.BIGINT, values, null, values.length);
    }

    private Vector vectorOf(double[] values) {
        return FixedVector.ofDoubles(segment.pool(), Type.DOUBLE, values, null, values.length);
    }
}
