package dev.sluice.formats.internal.csv;

import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;

/** Gathers the cells of one column for one batch at a time, in arrays that it reuses. For one thread at a time. */
interface ColumnDecoder extends RowParser.Cells {
    Column build(MemoryPool memory, int rows);
}
