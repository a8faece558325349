package dev.sluice.formats.internal.table;

import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ColumnTest;
import dev.sluice.connector.ScanContext;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a scan's filters to columns that have one value throughout a file. For one thread at a time. */
final class ConstantFilter implements AutoCloseable {
    private final ScanContext scan;

    /** By identity, as a filter may list thousands of values. */
    private final IdentityHashMap<ColumnFilter, ColumnTest> tests = new IdentityHashMap<>(2);

    ConstantFilter(ScanContext scan) {
        this.scan = scan;
    }

    /** Whether rows with these values may be wanted, by the filters that the scan has now. */
    boolean keeps(Map<String, @Nullable Object> constants) {
        for (ColumnFilter filter : scan.filters()) {
            String name = filter.column();
            if (constants.containsKey(name)) {
                try (Column value =
                        Column.constant(scan.memory(), scan.columns().type(name), constants.get(name), 1)) {
                    if (tests.computeIfAbsent(filter, scan::newTest).keep(value, new int[1], 1) == 0) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    @Override
    public void close() {
        tests.values().forEach(ColumnTest::close);
    }
}
