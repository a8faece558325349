package dev.sluice.bench.data;

import dev.sluice.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table to store. Each row holds nulls, or values of the Java classes that the columns' types name. */
public record GeneratedTable(String name, RowType type, Iterable<List<@Nullable Object>> rows) {}
