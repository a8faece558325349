package dev.sluice.internal.aggregate;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * The first stage of every aggregation: it folds one driver's input into a table, and gives the groups up as state
 * blocks whenever that is full. If a table fills without reducing its rows, the next rows bypass it for a while.
 */
abstract class ReducingOperator extends BlockOperator {
    /** Fewer rows than this to a group, and the table costs more than it saves. */
    private static final double MIN_REDUCTION = 1.5;

    final StateLayout layout;
    final Thresholds thresholds;
    final Aggregator table;

    private boolean flushing;
    private long rowsInTable;
    private long rowsToBypass;

    ReducingOperator(OperatorContext context, StateLayout layout, Thresholds thresholds) {
        super(context);
        this.layout = layout;
        this.thresholds = thresholds;
        this.table = new Aggregator(context, layout, thresholds);
    }

    /** Whether all input is in the table, or has left it. */
    final boolean reducedAll() {
        return inputEnded() && !flushing;
    }

    /** Does one step, and returns the states that leave the table or bypass it, if any do. */
    final @Nullable Block reduce(int maxRows) {
        if (flushing) {
            context.reportProgress();
            Block states = table.drain(maxRows);
            flushing = states != null;
            return states;
        }
        Block input = input();
        if (input == null) {
            return null;
        }
        if (rowsToBypass > 0) {
            return bypass(input);
        }
        long directRows = table.directRows();
        if (table.tryAddRows(input)) {
            context.count("rowsGroupedDirectly", table.directRows() - directRows);
            rowsInTable += input.rowCount();
            finishInput();
            if (table.isFull()) {
                startFlush();
            }
        }
        return null;
    }

    private @Nullable Block bypass(Block input) {
        Block states = table.statesOfEachRow(input);
        if (states != null) {
            context.count("rowsBypassed", input.rowCount());
            rowsToBypass -= input.rowCount();
            finishInput();
        }
        return states;
    }

    private void finishInput() {
        takeInput().close();
        context.reportProgress();
    }

    private void startFlush() {
        context.count("tablesFlushed", 1);
        flushing = true;
        rowsToBypass = rowsInTable < MIN_REDUCTION * table.size() ? thresholds.patienceRows() : 0;
        rowsInTable = 0;
    }
}
