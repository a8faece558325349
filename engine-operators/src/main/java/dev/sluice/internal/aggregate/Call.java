package dev.sluice.internal.aggregate;

import dev.sluice.internal.accumulate.BoundFunction;
import java.util.List;

/**
 * An aggregate that has been checked against its source.
 *
 * @param inputs the columns that it reads: its arguments, or its one column of intermediate values
 */
record Call(String name, BoundFunction function, List<String> inputs) {}
