package dev.sluice.internal.window;

/**
 * A batch of consecutive rows of a segment, and where the partition and the peers of each lie. Arrays are indexed from
 * the batch's first row, and an end is the row after the last. One thread.
 */
final class Places {
    int first;
    int count;
    int[] partitionStarts = {};
    int[] partitionEnds = {};
    int[] peerStarts = {};
    int[] peerEnds = {};

    void moveTo(Segment segment, int firstRow, int rowCount) {
        first = firstRow;
        count = rowCount;
        if (partitionStarts.length < count) {
            partitionStarts = new int[count];
            partitionEnds = new int[count];
            peerStarts = new int[count];
            peerEnds = new int[count];
        }
        segment.partitions().locate(first, count, partitionStarts, partitionEnds);
        if (segment.peers().count() > 0) {
            segment.peers().locate(first, count, peerStarts, peerEnds);
        }
    }
}
