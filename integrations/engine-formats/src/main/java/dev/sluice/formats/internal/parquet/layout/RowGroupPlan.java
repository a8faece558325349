package dev.sluice.formats.internal.parquet.layout;

import java.util.List;
import java.util.Map;

/**
 * What to read of one row group.
 *
 * @param ordinal its number in errors, from 0
 * @param fields one for each of the scan's columns
 * @param chunks by {@link Field.Leaf#index}, for each leaf of the fields; their pages hold all the wanted rows
 * @param rows the wanted rows, rising and apart
 */
public record RowGroupPlan(int ordinal, List<Field> fields, Map<Integer, Chunk> chunks, List<Rows> rows) {
    /** The rows from {@code from} up to {@code to}. */
    public record Rows(long from, long to) {}
}
