package dev.sluice.internal.grouping;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives one copy of its input at each call. The first driver ends with the seed rows. */
final class ExpandOperator extends BlockOperator {
    private final List<ExpandNode.Copy> copies;
    private final RowType outputType;
    private final Deque<ExpandNode.Copy> seeds = new ArrayDeque<>();
    private int nextCopy;

    ExpandOperator(OperatorContext context, List<ExpandNode.Copy> copies, RowType outputType) {
        super(context);
        this.copies = copies;
        this.outputType = outputType;
        if (context.driverIndex() == 0) {
            copies.stream().filter(ExpandNode.Copy::seeded).forEach(seeds::add);
        }
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block rows = input();
        if (rows == null) {
            return inputEnded() && !seeds.isEmpty() ? make(seeds.remove(), null) : null;
        }
        Block output = make(copies.get(nextCopy), rows);
        nextCopy = (nextCopy + 1) % copies.size();
        if (nextCopy == 0) {
            takeInput().close();
        }
        return output;
    }

    @Override
    public boolean isFinished() {
        return inputEnded() && seeds.isEmpty();
    }

    @Override
    protected void release() {}

    /** A copy of some rows or, without any, its seed. */
    private Block make(ExpandNode.Copy copy, @Nullable Block rows) {
        int count = rows == null ? 1 : rows.rowCount();
        return Block.make(outputType, count, index -> {
            String name = outputType.name(index);
            String column = copy.columns().get(name);
            return rows != null && column != null
                    ? rows.column(rows.type().indexOf(column)).retain()
                    : Vectors.constant(
                            pool, outputType.type(index), copy.constants().get(name), count);
        });
    }
}
