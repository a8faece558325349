package dev.sluice.internal.join.spill;

import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * Spilled build rows and probe rows that are still to be joined with each other. The build rows will meet no other probe
 * rows. It has one owner.
 *
 * @param onward where the probe rows go afterwards, to meet more build rows; null if these are their last
 * @param depth how often the rows have been split
 * @param maxTableBytes the most that one table of the build rows should take
 */
public record JoinPart(
        SpilledRows build, SpilledRows probe, @Nullable RowFile onward, int depth, long maxTableBytes)
        implements AutoCloseable {
    /** Also the depth of rows that splitting would not make fewer. */
    private static final int MAX_DEPTH = 8;

    /** What a table takes beside the rows themselves, at most, while it is filled. */
    private static final int TABLE_BYTES_PER_ROW = 48;

    /** The tables of all a join's drivers together leave most of the limit to the steps before and after it. */
    private static final int TABLES_IN_LIMIT = 3;

    /** One partition of a whole join. */
    public static JoinPart of(OperatorContext context, Partitions build, Partitions probe, int number) {
        return new JoinPart(
                build.rowsFor(number),
                probe.rowsOf(number),
                null,
                Partitions.isOfNulls(number) ? MAX_DEPTH : 1,
                context.task().memoryLimit() / TABLES_IN_LIMIT / context.driverCount());
    }

    public static long tableBytes(long rowCount, long rowBytes) {
        return rowBytes + TABLE_BYTES_PER_ROW * rowCount;
    }

    /** Two tables cost one more pass over the probe rows, and so does a split. */
    public boolean isWorthSplitting() {
        return depth < MAX_DEPTH
                && build.blockCount() > 2
                && tableBytes(build.rowCount(), build.bytes()) / 2 > maxTableBytes;
    }

    /** One partition of this part, which had {@code buildRows} before it was split. */
    public JoinPart partition(Partitions builds, Partitions probes, int number, long buildRows) {
        SpilledRows rows = builds.rowsFor(number);
        boolean shrank = rows.rowCount() < buildRows - buildRows / 4;
        return new JoinPart(rows, probes.rowsOf(number), shareOnward(), shrank ? depth + 1 : MAX_DEPTH, maxTableBytes);
    }

    /** Hands over the build rows that are left, for the probe rows that will have been written to a file. */
    public JoinPart takeBuildRows(RowFile probeRows) {
        return new JoinPart(build.takeAll(), new SpilledRows().prepend(probeRows), shareOnward(), depth, maxTableBytes);
    }

    /**
     * Hands over all rows that are left, to go on to {@code next} after tables of at most half the size of this one. The
     * size falls even if this table was larger than it should be, so spilling again and again comes to an end.
     */
    public JoinPart takeRest(@Nullable RowFile next, long tableBytes) {
        return new JoinPart(
                build.takeAll(),
                probe.takeAll(),
                next == null ? null : next.retain(),
                depth,
                Math.min(maxTableBytes, tableBytes) / 2);
    }

    @Override
    public void close() {
        build.close();
        probe.close();
        if (onward != null) {
            onward.close();
        }
    }

    private @Nullable RowFile shareOnward() {
        return onward == null ? null : onward.retain();
    }
}
