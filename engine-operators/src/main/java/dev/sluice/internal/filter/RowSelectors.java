package dev.sluice.internal.filter;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;

public final class RowSelectors {
    public static RowSelector of(ColumnFilter filter, Type type, Pool pool) {
        throw new UnsupportedOperationException();
    }
}
