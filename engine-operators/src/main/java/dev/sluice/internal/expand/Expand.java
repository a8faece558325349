package dev.sluice.internal.expand;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.operator.BlockSlicer;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives each input row some number of times, in order and a batch at a time, however large that number is. */
abstract class Expand extends BlockOperator {
    private final BlockSlicer output;
    private long @Nullable [] copies;
    private int row;
    private long copy;

    Expand(OperatorContext context) {
        super(context);
        this.output = new BlockSlicer(context.task());
    }

    /** How often to give each row; zero or less drops it. */
    abstract long[] copiesOf(Block input);

    /** The output for copy number {@code numbers[i]}, from 0, of each {@code rows[i]}. It may keep the arrays. */
    abstract Block assemble(Block input, int[] rows, long[] numbers, int count);

    @Override
    protected final @Nullable Block nextOutput() {
        Block input = input();
        if (output.isEmpty() && input != null) {
            expand(input);
        }
        return output.isEmpty() ? null : output.next();
    }

    @Override
    public final boolean isFinished() {
        return inputEnded() && output.isEmpty();
    }

    @Override
    protected final void release() {
        output.close();
    }

    private void expand(Block input) {
        long[] wanted = copies != null ? copies : copiesOf(input);
        copies = wanted;
        int capacity = remaining(wanted, input.rowCount());
        int[] rows = new int[capacity];
        long[] numbers = new long[capacity];
        for (int count = 0; count < capacity; ) {
            int taken = (int) Math.min(capacity - count, Math.max(0, wanted[row] - copy));
            Arrays.fill(rows, count, count + taken, row);
            for (int end = count + taken; count < end; count++) {
                numbers[count] = copy++;
            }
            if (copy >= wanted[row]) {
                row++;
                copy = 0;
            }
        }
        output.setRepeating(assemble(input, rows, numbers, capacity));
        if (capacity < context.task().batchRows()) {
            takeInput().close();
            copies = null;
            row = 0;
        }
    }

    /** The rows left to give, up to a batch. */
    private int remaining(long[] wanted, int rowCount) {
        int batchRows = context.task().batchRows();
        long total = 0;
        for (int next = row; next < rowCount && total < batchRows; next++) {
            total += Math.min(batchRows, Math.max(0, wanted[next] - (next == row ? copy : 0)));
        }
        return (int) Math.min(batchRows, total);
    }
}
