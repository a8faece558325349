package dev.sluice.internal.join;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.join.filter.KeyFilter;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.spill.SpilledRows;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * The filters of those keys of a join that some scan of its probe side takes. They stay when the join spills, when they matter
 * most, so they take only a small part of the memory limit. Once they are filled, any thread may ask for them.
 */
final class JoinFilters implements AutoCloseable {
    private static final int FILTERS_IN_LIMIT = 64;

    private final int[] channels;
    private final Map<Integer, KeyFilter> byKey = new HashMap<>();

    /** Allocates nothing. {@code mayHaveNulls} is asked of stored channels. */
    JoinFilters(
            TaskContext task,
            JoinColumns columns,
            BitSet scannedKeys,
            KeyRanges ranges,
            long rowCount,
            IntPredicate mayHaveNulls) {
        this.channels = columns.storedKeyChannels;
        for (int i = scannedKeys.nextSetBit(0); i >= 0; i = scannedKeys.nextSetBit(i + 1)) {
            JoinKey key = columns.keys.get(i);
            // A filter rejects nulls.
            if (key.nulls() == JoinKey.Nulls.DISTINCT || !mayHaveNulls.test(channels[i])) {
                long maxBytes = task.memoryLimit() / FILTERS_IN_LIMIT / channels.length;
                int rows = (int) Math.min(Integer.MAX_VALUE, rowCount);
                byKey.put(i, new KeyFilter(key.probeType(), rows, ranges.of(i), maxBytes));
            }
        }
    }

    int count() {
        return byKey.size();
    }

    long bytesToAllocate() {
        return byKey.values().stream().mapToLong(KeyFilter::bytesToAllocate).sum();
    }

    void allocate(Pool pool) {
        byKey.values().forEach(filter -> filter.allocate(pool));
    }

    /** The jobs that fill the filters from borrowed rows, one for each. */
    List<Job> fillJobs(StoredRows rows) {
        List<Job> jobs = new ArrayList<>();
        byKey.forEach((key, filter) -> {
            Decoded values = new Decoded();
            jobs.add(filter.clearJob()
                    .then(Job.repeat(
                            rows.pageCount(), page -> filter.add(rows.page(page).column(channels[key]), values))));
        });
        return jobs;
    }

    /** The job that fills all the filters from borrowed rows on disk, for the driver whose pool this is. */
    Job fillJob(SpilledRows rows, Pool pool) {
        Decoded values = new Decoded();
        Job read = () -> {
            if (bytesToAllocate() == 0 || rows.isEmpty()) {
                return true;
            }
            try (Block block = rows.next(pool)) {
                byKey.forEach((key, filter) -> filter.add(block.column(channels[key]), values));
            }
            return false;
        };
        return byKey.values().stream().map(KeyFilter::clearJob).reduce(read, (rest, clear) -> clear.then(rest));
    }

    /** The filters for a key, on a scan's column. */
    List<ColumnFilter> on(int key, String column) {
        KeyFilter filter = byKey.get(key);
        return filter == null ? List.of() : filter.on(column);
    }

    @Override
    public void close() {
        byKey.values().forEach(KeyFilter::close);
    }
}
