package dev.sluice.connector;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a table can cheaply say of itself, from which an optimizer chooses join orders. All are estimates: a wrong one costs
 * time and never changes an answer. Thread-safe. A call may wait, so it is never made on a driver's thread.
 */
public interface TableStatistics {
    /** Says nothing. */
    TableStatistics UNKNOWN = new TableStatistics() {};

    /** How many rows the table has. */
    default OptionalLong rowCount() {
        return OptionalLong.empty();
    }

    /** How many different values a column has, apart from null. */
    default OptionalLong distinctCount(String column) {
        return OptionalLong.empty();
    }

    /** The least value of a column, of the class that its {@link dev.sluice.type.Type.Kind} names. */
    default Optional<Object> min(String column) {
        return Optional.empty();
    }

    /** The greatest value of a column, as for {@link #min}. */
    default Optional<Object> max(String column) {
        return Optional.empty();
    }
}
