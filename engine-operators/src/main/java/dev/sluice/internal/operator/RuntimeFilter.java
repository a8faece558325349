package dev.sluice.internal.operator;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on a column that becomes known while the task runs, such as "is a key of this join's build side". The
 * node that will learn it pushes it toward the scans when it is compiled.
 *
 * @param column the column's name in the output of the node that is handed the filter
 * @param joinsLeft how many more joins it may pass
 */
public record RuntimeFilter(String column, Source source, int joinsLeft) {
    /** Without a bound, a chain of joins on one key would give each of its scans a filter from every join above. */
    private static final int MAX_JOINS_PASSED = 32;

    public RuntimeFilter(String column, Source source) {
        this(column, source, MAX_JOINS_PASSED);
    }

    /** Where a scan asks, between batches, until it gets an answer. Thread-safe. */
    @FunctionalInterface
    public interface Source {
        /** The filters, under the name that the scan has for the column; null if they are not known yet. */
        @Nullable
        List<ColumnFilter> poll(OperatorContext scan, String column);

        /** Says, while the plan is compiled, that a scan will ask. Filters that none asks for need not be made. */
        default void noteScan() {}

        /** Whether each split group learns filters of its own, which hold only for that group's scans. */
        default boolean isGrouped() {
            return false;
        }

        /** What the scan should wait for before it reads, if the filters are worth waiting for. */
        default @Nullable Blocked await(OperatorContext scan) {
            return null;
        }
    }

    public RuntimeFilter renamed(String name) {
        return new RuntimeFilter(name, source, joinsLeft);
    }

    public RuntimeFilter pastJoin() {
        return new RuntimeFilter(column, source, joinsLeft - 1);
    }
}
