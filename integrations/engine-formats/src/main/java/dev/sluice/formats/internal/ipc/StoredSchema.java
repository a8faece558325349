package dev.sluice.formats.internal.ipc;

import dev.sluice.type.RowType;
import java.util.List;
import java.util.Map;

/**
 * How the columns of a file are stored.
 *
 * @param dictionaries how the entries of each are stored, by its id
 * @param heapBytes about how much heap this takes
 */
record StoredSchema(RowType rowType, List<StoredField> columns, Map<Long, StoredField> dictionaries, long heapBytes) {}
