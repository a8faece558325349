package dev.sluice.bench.data;

import dev.sluice.type.RowType;
import java.util.List;

/** A table to store. Each row holds values of the Java classes that the columns' types name. */
public record GeneratedTable(String name, RowType type, Iterable<List<Object>> rows) {}
