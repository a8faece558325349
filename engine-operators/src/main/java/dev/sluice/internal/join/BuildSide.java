package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.MatchedRows;
import dev.sluice.internal.join.spill.RowDump;
import dev.sluice.internal.join.table.Job;
import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.join.table.TableKey;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stored build rows with all that probes need of them: tables, and the record of matches. They are made and freed
 * together, in the tables' stages.
 */
final class BuildSide implements AutoCloseable {
    private final StoredRows rows;

    /** By all keys, and for a null-aware join also by all but that one. */
    private final List<JoinTable> tables = new ArrayList<>();

    private final @Nullable MatchedRows matched;

    /** Allocates nothing. Closing it closes the rows. */
    BuildSide(TaskContext task, JoinColumns columns, StoredRows rows, KeyRanges ranges) {
        this.rows = rows;
        List<TableKey> keys = new ArrayList<>();
        for (int i = 0; i < columns.keys.size(); i++) {
            JoinKey key = columns.keys.get(i);
            int channel = columns.storedKeyChannels[i];
            boolean matchesNulls = key.nulls() != JoinKey.Nulls.DISTINCT
                    && rows.column(channel).mayHaveNulls();
            keys.add(new TableKey(channel, ranges.of(i), matchesNulls));
        }
        tables.add(new JoinTable(task, rows, keys));
        if (columns.isNullAware()) {
            tables.add(new JoinTable(task, rows, keys.subList(0, keys.size() - 1)));
        }
        this.matched = columns.type.tracksBuildRows() ? new MatchedRows(rows) : null;
    }

    long bytesToAllocate() {
        return tables.stream().mapToLong(JoinTable::bytesToAllocate).sum() + (matched == null ? 0 : matched.bytes());
    }

    void allocate(Pool pool) {
        tables.forEach(table -> table.allocate(pool));
        if (matched != null) {
            matched.allocate(pool);
        }
    }

    List<Job> sortJobs() {
        return tables.stream().flatMap(table -> table.sortJobs().stream()).toList();
    }

    List<Job> fillJobs() {
        List<Job> jobs = new ArrayList<>();
        tables.forEach(table -> jobs.addAll(table.fillJobs()));
        if (matched != null) {
            jobs.add(matched.clearJob());
        }
        return jobs;
    }

    void finish() {
        tables.forEach(JoinTable::finish);
    }

    /** About what it holds once it is finished. */
    long bytes() {
        return rows.bytes() + tables.stream().mapToLong(JoinTable::bytes).sum();
    }

    /** In place of closing: frees the tables, and hands over the rows from a page on, with their matches if it was probed. */
    RowDump toDump(boolean probed, int firstPage) {
        tables.forEach(JoinTable::close);
        if (matched != null && !probed) {
            matched.close();
        }
        return new RowDump(rows, probed ? matched : null, firstPage);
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

    @Override
    public void close() {
        tables.forEach(JoinTable::close);
        if (matched != null) {
            matched.close();
        }
        rows.close();
    }
}
