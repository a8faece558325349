package dev.sluice.connector;

import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.RowType;
import java.util.List;

/**
 * What a scan wants of a table. The columns, filters and limit are hints that the engine applies again, so a table that
 * ignores them is correct. Thread-safe; implemented by the engine.
 */
public interface ScanContext {
    /** The columns that the query reads. There may be none, if it only counts rows. */
    RowType columns();

    /** Conditions that every wanted row meets. Joins add to them while the scan runs, so it can pay to ask again. */
    List<ColumnFilter> filters();

    /**
     * Makes a test for one of the {@link #filters}, which the caller closes. With it a table can filter a dictionary or a
     * partition's value, and decode other columns only for the rows that are left.
     */
    ColumnTest newTest(ColumnFilter filter);

    /** How many rows that meet every filter are enough; {@link Long#MAX_VALUE} if all are wanted. */
    long limit();

    /** Where to allocate batches. It stays usable after the source is closed, for I/O that ends late. */
    MemoryPool memory();

    /** The scan's task, which also counts as cancelled once no more of the scan's rows are wanted. */
    TaskContext task();
}
