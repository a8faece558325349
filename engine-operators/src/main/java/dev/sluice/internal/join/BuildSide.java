package dev.sluice.internal.join;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.join.filter.KeyFilter;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.MatchedRows;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.join.table.KeyRange;
import dev.sluice.internal.join.table.TableKey;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.StoredRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A join's stored rows with all that probes need of them: tables, the filters for the keys, and the record of matches.
 * They are made and freed together, in the tables' stages.
 */
final class BuildSide implements AutoCloseable {
    private final StoredRows rows;

    /** By all keys, and for a null-aware join also by all but that one. */
    private final List<JoinTable> tables = new ArrayList<>();

    /** By key, for those that may filter the probe side. */
    private final Map<Integer, KeyFilter> filters = new HashMap<>();

    private final @Nullable MatchedRows matched;

    /** Allocates nothing. Takes over the rows, unless it throws. */
    BuildSide(JoinColumns columns, StoredRows rows, List<KeyRange> ranges) {
        this.rows = rows;
        List<TableKey> keys = new ArrayList<>();
        for (int i = 0; i < ranges.size(); i++) {
            JoinKey key = columns.keys.get(i);
            int channel = columns.storedKeyChannels[i];
            boolean matchesNulls = key.nulls() != JoinKey.Nulls.DISTINCT
                    && rows.column(channel).mayHaveNulls();
            keys.add(new TableKey(channel, ranges.get(i), matchesNulls));
            // A filter rejects nulls.
            if (!matchesNulls && !columns.type.givesUnmatchedProbeRows()) {
                filters.put(i, new KeyFilter(key.probeType(), rows, channel, ranges.get(i)));
            }
        }
        tables.add(new JoinTable(rows, keys));
        if (columns.isNullAware()) {
            tables.add(new JoinTable(rows, keys.subList(0, keys.size() - 1)));
        }
        this.matched = columns.type.tracksBuildRows() ? new MatchedRows(rows) : null;
    }

    long bytesToAllocate() {
        return tables.stream().mapToLong(JoinTable::bytesToAllocate).sum()
                + filters.values().stream()
                        .mapToLong(KeyFilter::bytesToAllocate)
                        .sum()
                + (matched == null ? 0 : matched.bytes());
    }

    void allocate(Pool pool) {
        tables.forEach(table -> table.allocate(pool));
        filters.values().forEach(filter -> filter.allocate(pool));
        if (matched != null) {
            matched.allocate(pool);
        }
    }

    /** Posts the jobs that fill the tables and the filters, and runs {@code whenFilled} after the last. */
    void fill(JobBoard board, Runnable whenFilled) {
        board.post(tables.stream().flatMap(table -> table.sortJobs().stream()).toList(), () -> {
            // A filter is one long job, so it starts first.
            List<Job> jobs = new ArrayList<>();
            filters.values().forEach(filter -> jobs.add(filter.fillJob()));
            tables.forEach(table -> jobs.addAll(table.fillJobs()));
            if (matched != null) {
                jobs.add(matched.clearJob());
            }
            board.post(jobs, () -> {
                tables.forEach(JoinTable::finish);
                whenFilled.run();
            });
        });
    }

    JoinTable table() {
        return tables.get(0);
    }

    /** The table by all keys but the null-aware one; null if there is no such key. */
    @Nullable
    JoinTable tableOfOtherKeys() {
        return tables.size() > 1 ? tables.get(1) : null;
    }

    /** Null unless the join's type tracks build rows. */
    @Nullable
    MatchedRows matched() {
        return matched;
    }

    /** The filters for a key, on a scan's column. */
    List<ColumnFilter> filters(int key, String column) {
        KeyFilter filter = filters.get(key);
        return filter == null ? List.of() : filter.on(column);
    }

    @Override
    public void close() {
        filters.values().forEach(KeyFilter::close);
        tables.forEach(JoinTable::close);
        if (matched != null) {
            matched.close();
        }
        rows.close();
    }
}
