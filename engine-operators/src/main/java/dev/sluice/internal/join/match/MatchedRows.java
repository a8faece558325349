package dev.sluice.internal.join.match;

import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.join.table.Region;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.StoredRows;

/**
 * Which stored build rows have met a match. Each has a byte that is only ever set, so drivers need no lock: one that
 * misses another's write just does some work twice. The final reading comes after they have all met at a barrier.
 */
public final class MatchedRows implements AutoCloseable {
    private final Region flags;

    /** Allocates nothing. */
    public MatchedRows(StoredRows rows) {
        this.flags = new Region(Math.max(1, rows.idLimit()));
    }

    public long bytes() {
        return flags.bytes();
    }

    public void allocate(Pool pool) {
        flags.allocate(pool);
    }

    /** The job that must run between allocation and use. */
    public Job clearJob() {
        return Job.fill(flags.address(), flags.bytes(), (byte) 0);
    }

    public boolean contains(int id) {
        return Memory.byteAt(flags.address(), id) != 0;
    }

    /** Reads before it writes, so that drivers which meet the same rows do not take cache lines from each other. */
    public void add(int id) {
        if (!contains(id)) {
            Memory.setByteAt(flags.address(), id, (byte) 1);
        }
    }

    /** Lists the positions in a page of the rows that are, or are not, matched; returns how many they are. */
    public int select(int page, int rowCount, boolean matched, int[] positions) {
        long first = flags.address() + ((long) page << StoredRows.PAGE_SHIFT);
        int flip = matched ? 0 : 1;
        int count = 0;
        for (int i = 0; i < rowCount; i++) {
            positions[count] = i;
            count += Memory.byteAt(first, i) ^ flip;
        }
        return count;
    }

    @Override
    public void close() {
        flags.close();
    }
}
