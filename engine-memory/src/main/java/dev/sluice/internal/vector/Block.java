package dev.sluice.internal.vector;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The vectors of one batch, as built-in operators handle them. It holds one reference to each, and has one owner, who
 * closes it or passes it on. Methods that return a block leave this one open.
 */
public final class Block implements AutoCloseable {
    private final RowType type;
    private final Vector[] columns;
    private final int rowCount;
    private boolean closed;

    /** Takes over the array and one reference to each vector. */
    public Block(RowType type, Vector[] columns, int rowCount) {
        this.type = type;
        this.columns = columns;
        this.rowCount = rowCount;
    }

    /** Makes each column in turn, and closes those already made if one fails. */
    public static Block make(RowType type, int rowCount, IntFunction<Vector> column) {
        Vector[] columns = new Vector[type.size()];
        int made = 0;
        try {
            for (; made < columns.length; made++) {
                columns[made] = column.apply(made);
            }
            return new Block(type, columns, rowCount);
        } catch (RuntimeException | Error e) {
            for (int i = 0; i < made; i++) {
                columns[i].close();
            }
            throw e;
        }
    }

    /** From rows of Java values, as {@link JavaValues} takes them. */
    public static Block ofRows(Pool pool, RowType type, List<? extends List<? extends @Nullable Object>> rows) {
        List<List<? extends @Nullable Object>> fixed = List.copyOf(rows);
        for (int row = 0; row < fixed.size(); row++) {
            if (fixed.get(row).size() != type.size()) {
                throw new SluiceException(
                        INVALID_ARGUMENT,
                        "row " + row + " has " + fixed.get(row).size() + " values for " + type);
            }
        }
        return make(type, fixed.size(), index -> {
            try (VectorBuilder builder = VectorBuilder.of(pool, type.type(index))) {
                fixed.forEach(row -> JavaValues.append(builder, row.get(index)));
                return builder.build();
            } catch (SluiceException e) {
                throw e.in("column \"" + type.name(index) + "\"");
            }
        });
    }

    public RowType type() {
        return type;
    }

    public int rowCount() {
        return rowCount;
    }

    /** Borrowed. */
    public Vector column(int index) {
        return columns[index];
    }

    /** The same rows, for a second owner. */
    public Block share() {
        return make(type, rowCount, index -> columns[index].retain());
    }

    /** The columns at {@code channels}, under the names of {@code outputType}. */
    public Block project(RowType outputType, int[] channels) {
        return make(outputType, rowCount, index -> columns[channels[index]].retain());
    }

    /** The given rows, without a copy. The array becomes part of the result and must not change. */
    public Block select(int[] rows, int count) {
        Selection selection = new Selection(rows, count);
        return make(type, count, index -> selection.applyTo(columns[index]));
    }

    /** A run of rows, without a copy. */
    public Block slice(int from, int count) {
        return select(from == 0 ? Rows.all(count) : Rows.range(from, count), count);
    }

    /** The same rows with every selection resolved, so that they keep no other rows alive. Dictionaries stay. */
    public Block compact(Pool pool) {
        return make(type, rowCount, index -> Vectors.compact(pool, columns[index]));
    }

    /** About how many bytes the rows take when flat. */
    public long bytes() {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += column.bytes();
        }
        return bytes;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            for (Vector column : columns) {
                column.close();
            }
        }
    }
}
