package dev.sluice.internal.scan;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.filter.ColumnOrder;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.type.RowType;
import java.util.List;

/**
 * What a scan reads and gives.
 *
 * @param readType the output columns, and those that only filters need
 * @param filters conditions that every output row meets
 * @param orders more of them, of which the table is not told
 * @param runtimeFilters conditions that only save work, and may be skipped
 */
record ScanSpec(
        String tableName,
        RowType readType,
        RowType outputType,
        List<ColumnFilter> filters,
        List<ColumnOrder> orders,
        List<RuntimeFilter> runtimeFilters,
        long limit) {

    ScanSpec with(List<RuntimeFilter> newRuntimeFilters, long newLimit) {
        return new ScanSpec(tableName, readType, outputType, filters, orders, newRuntimeFilters, newLimit);
    }

    /** For a scan that runs once for all groups, and so must not drop what only some of them reject. */
    ScanSpec withoutFiltersOfGroups() {
        return runtimeFilters.isEmpty()
                ? this
                : with(
                        runtimeFilters.stream()
                                .filter(filter -> !filter.source().isGrouped())
                                .toList(),
                        limit);
    }
}
