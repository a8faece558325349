package dev.sluice.formats.internal.table;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ColumnTest;
import dev.sluice.connector.ScanContext;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Set;

/** The part of a scan that a file answers: the columns that it stores, and the filters on those. Thread-safe. */
final class StoredScan implements ScanContext {
    private final ScanContext scan;
    private final RowType columns;

    private StoredScan(ScanContext scan, RowType columns) {
        this.scan = scan;
        this.columns = columns;
    }

    static ScanContext of(ScanContext scan, Set<String> constants) {
        if (constants.isEmpty()) {
            return scan;
        }
        RowType all = scan.columns();
        return new StoredScan(
                scan,
                all.select(all.names().stream()
                        .filter(name -> !constants.contains(name))
                        .toList()));
    }

    @Override
    public RowType columns() {
        return columns;
    }

    @Override
    public List<ColumnFilter> filters() {
        return scan.filters().stream()
                .filter(filter -> columns.contains(filter.column()))
                .toList();
    }

    @Override
    public ColumnTest newTest(ColumnFilter filter) {
        return scan.newTest(filter);
    }

    /** The filters that are left out keep all of the file's rows or none, so the limit holds without them. */
    @Override
    public long limit() {
        return scan.limit();
    }

    @Override
    public MemoryPool memory() {
        return scan.memory();
    }

    @Override
    public TaskContext task() {
        return scan.task();
    }
}
