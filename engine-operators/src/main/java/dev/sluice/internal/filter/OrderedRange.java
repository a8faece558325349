package dev.sluice.internal.filter;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A range of values of any type. */
final class OrderedRange implements ValueTest {
    private static final int LOW = 0;
    private static final int HIGH = 1;

    private final ColumnFilter.Range range;
    private final @Nullable WordRange narrowDecimals;
    private final FlatVector bounds;

    OrderedRange(ColumnFilter.Range range, Type type, Pool pool) {
        this.range = range;
        this.narrowDecimals = Layout.of(type) == Layout.WIDE_DECIMAL ? WordRange.of(range, type) : null;
        this.bounds = Vectors.of(pool, type, Arrays.asList(range.low(), range.high()));
    }

    @Override
    public int keep(Decoded values, int[] rows, int[] out) {
        FlatVector base = values.base();
        if (narrowDecimals != null && !((FixedVector) base).isWide()) {
            return narrowDecimals.keep(values, rows, out);
        }
        int[] positions = values.positions();
        int kept = 0;
        for (int i = 0; i < values.count(); i++) {
            if (contains(base, positions[i])) {
                out[kept++] = rows[i];
            }
        }
        return kept;
    }

    @Override
    public void close() {
        bounds.close();
    }

    private boolean contains(FlatVector base, int position) {
        return (range.low() == null || Ordering.compare(base, position, bounds, LOW) >= (range.lowInclusive() ? 0 : 1))
                && (range.high() == null
                        || Ordering.compare(bounds, HIGH, base, position) >= (range.highInclusive() ? 0 : 1));
    }
}
