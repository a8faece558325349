package dev.sluice.internal.evaluate;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.filter.RowSelector;
import dev.sluice.internal.filter.RowSelectors;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A three-valued IN over a list of constants, whose search is a {@link RowSelector}'s. One thread. */
final class InStep implements Step {
    private final Term term;
    private final Step operand;
    private boolean listHasNull;
    private @Nullable RowSelector members;

    InStep(Term term, Step operand) {
        this.term = term;
        this.operand = operand;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        try (Vector values = operand.vector(frame, rows, count)) {
            Register result = frame.register(Type.BOOLEAN, count);
            int[] all = Rows.all(count);
            if (values.base().mayHaveNulls()) {
                values.base().readNulls(values.positions(all, count, frame), count, result.allowNulls());
            }
            int[] found = frame.ints(count);
            int foundCount = members(frame.pool(), values.type()).select(values, all, count, found);
            long[] flags = result.longs();
            Arrays.fill(flags, 0, count, 0);
            for (int i = 0; i < foundCount; i++) {
                flags[found[i]] = 1;
            }
            if (listHasNull) {
                boolean[] unknown = result.allowNulls();
                for (int i = 0; i < count; i++) {
                    unknown[i] = flags[i] == 0;
                }
            }
            return result;
        }
    }

    @Override
    public void release() {
        if (members != null) {
            members.close();
            members = null;
        }
    }

    private RowSelector members(Pool pool, Type type) {
        if (members == null) {
            ColumnFilter.In list = ColumnFilters.list(term);
            listHasNull = list.values().size() < term.arguments().size() - 1;
            members = RowSelectors.of(list, type, pool);
        }
        return members;
    }
}
