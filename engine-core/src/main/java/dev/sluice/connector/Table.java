package dev.sluice.connector;

import dev.sluice.type.RowType;

/**
 * Rows that plans can scan. Many tasks use one table at once, so it must be thread-safe. It stays its maker's: the
 * engine closes snapshots, and never a table.
 */
public interface Table {
    /** The table's columns, which must never change. */
    RowType rowType();

    /** The name in plans and errors: by default its class's, or "Table" if that has none. */
    default String name() {
        return getClass().isAnonymousClass() ? "Table" : getClass().getSimpleName();
    }

    /** Estimates for an optimizer. The engine itself never asks for them. */
    default TableStatistics statistics() {
        return TableStatistics.UNKNOWN;
    }

    /**
     * The table as one task sees it. A task takes one snapshot when it starts, however often its plan scans the table,
     * and closes it when it completes. This must not wait: leave I/O to the splits.
     */
    TableSnapshot snapshot();
}
