package dev.sluice.internal.filter;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;

/** Picks the kernel for a column filter. */
public final class RowSelectors {
    private RowSelectors() {}

    /** A selector for one driver, which closes it. The filter's values are of the column's own type. */
    public static RowSelector of(ColumnFilter filter, Type type, Pool pool) {
        boolean words = Layout.of(type) == Layout.LONG || type.isFloatingPoint();
        if (filter instanceof ColumnFilter.Range range) {
            return new ValueSelector(words ? WordRange.of(range, type) : new OrderedRange(range, type, pool));
        }
        if (filter instanceof ColumnFilter.In in) {
            return new ValueSelector(words ? setOfWords(in, type) : new HashedSet(in.values(), type, pool));
        }
        if (filter instanceof ColumnFilter.IsNull || filter instanceof ColumnFilter.IsNotNull) {
            return new NullSelector(filter instanceof ColumnFilter.IsNull);
        }
        return ((SelectorFactory) filter).newSelector();
    }

    private static ValueTest setOfWords(ColumnFilter.In in, Type type) {
        long[] words =
                in.values().stream().mapToLong(value -> Words.of(type, value)).toArray();
        return words.length == 1 ? new WordRange(words[0], words[0]) : new WordSet(words);
    }
}
