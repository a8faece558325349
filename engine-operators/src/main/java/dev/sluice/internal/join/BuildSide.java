package dev.sluice.internal.join;

import dev.sluice.internal.join.filter.KeyFilter;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.join.table.KeyRange;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;

/** A join's table with the filters for its keys, which are made and freed together, in the table's stages. */
final class BuildSide implements AutoCloseable {
    private final JoinTable table;
    private final List<KeyFilter> filters = new ArrayList<>();

    /** Allocates nothing. Takes over the rows, unless it throws. */
    BuildSide(JoinColumns columns, StoredRows rows, List<KeyRange> ranges) {
        this.table = new JoinTable(rows, columns.storedKeyChannels, ranges);
        for (int key = 0; key < ranges.size(); key++) {
            Type probeType = columns.keys.get(key).probeType();
            filters.add(new KeyFilter(probeType, rows, columns.storedKeyChannels[key], ranges.get(key)));
        }
    }

    long bytesToAllocate() {
        return table.bytesToAllocate()
                + filters.stream().mapToLong(KeyFilter::bytesToAllocate).sum();
    }

    void allocate(Pool pool) {
        table.allocate(pool);
        filters.forEach(filter -> filter.allocate(pool));
    }

    /** Posts the jobs that fill the table and the filters, and runs {@code whenFilled} after the last. */
    void fill(JobBoard board, Runnable whenFilled) {
        board.post(table.sortJobs(), () -> {
            // A filter is one long job, so it starts first.
            List<Job> jobs = new ArrayList<>();
            filters.forEach(filter -> jobs.add(filter.fillJob()));
            jobs.addAll(table.fillJobs());
            board.post(jobs, () -> {
                table.finish();
                whenFilled.run();
            });
        });
    }

    JoinTable table() {
        return table;
    }

    KeyFilter filter(int key) {
        return filters.get(key);
    }

    @Override
    public void close() {
        filters.forEach(KeyFilter::close);
        table.close();
    }
}
