package dev.sluice.internal.values;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns rows of Java values into a block. */
public final class LiteralRows {
    private LiteralRows() {}

    public static Block toBlock(Pool pool, RowType type, List<? extends List<?>> rows) {
        for (List<?> row : rows) {
            if (row.size() != type.size()) {
                throw new SluiceException(INVALID_ARGUMENT, "a row has " + row.size() + " values for " + type);
            }
        }
        return Block.make(type, rows.size(), column -> {
            List<@Nullable Object> values = new ArrayList<>(rows.size());
            rows.forEach(row -> values.add(row.get(column)));
            try {
                return Vectors.of(pool, type.type(column), values);
            } catch (SluiceException e) {
                throw e.in("column " + type.name(column));
            }
        });
    }
}
