package dev.sluice.internal.aggregate;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;

/**
 * The first stage of every aggregation: it folds one driver's input into a table, and gives the groups up as state
 * blocks whenever that is full or is spilled. If a table fills without reducing its rows, the next rows bypass it for a
 * while.
 */
abstract class ReducingOperator extends BlockOperator {
    /** Fewer rows than this to a group, and the table costs more than it saves. */
    private static final double MIN_REDUCTION = 1.5;

    final StateLayout layout;
    final Thresholds thresholds;
    final Aggregator table;

    /** States that have left the table and have gone no further yet. */
    final Partition loose = new Partition(0);

    private final int blockRows;
    private int inputRowsDone;
    private long rowsInTable;
    private long rowsToBypass;

    /** The states that leave the table come in blocks of up to {@code blockRows}. */
    ReducingOperator(OperatorContext context, StateLayout layout, Thresholds thresholds, int blockRows) {
        super(context);
        this.layout = layout;
        this.thresholds = thresholds.within(context);
        this.table = new Aggregator(context, layout, this.thresholds);
        this.blockRows = blockRows;
        table.openGlobalGroup();
    }

    /** Whether all input is in the table, or has left it. */
    final boolean reducedAll() {
        return inputEnded() && !table.isFull();
    }

    /** Does one step, and adds the states that leave the table or bypass it to the {@link #loose} ones. */
    final void reduce() {
        Block input = input();
        if (table.isFull()) {
            drain();
        } else if (input != null) {
            int count = Math.min(table.maxRows(), input.rowCount() - inputRowsDone);
            if (count == input.rowCount()) {
                consume(input);
            } else {
                try (Block rows = input.slice(inputRowsDone, count)) {
                    consume(rows);
                }
            }
            if (inputRowsDone == input.rowCount()) {
                inputRowsDone = 0;
                takeInput().close();
            }
        }
    }

    /** Makes the table's next groups {@link #loose}, unless memory must be waited for. */
    final void drain() {
        context.reportProgress();
        loose.add(table.tryDrain(blockRows));
    }

    @Override
    protected long bytesToSpill() {
        return loose.bytesToSpill() + table.bytesToSpill();
    }

    @Override
    protected boolean spillStep() {
        if (loose.rowsInMemory() == 0 && table.bytesToSpill() > 0) {
            rowsInTable = 0;
            loose.add(table.drainToSpill(blockRows));
        }
        return loose.spillBlock(context);
    }

    @Override
    protected void release() {
        table.close();
        loose.close();
    }

    private void consume(Block rows) {
        if (rowsToBypass > 0 ? tryBypass(rows) : tryAdd(rows)) {
            inputRowsDone += rows.rowCount();
            context.reportProgress();
        }
    }

    private boolean tryBypass(Block rows) {
        Block states = table.statesOfEachRow(rows);
        if (states == null) {
            return false;
        }
        loose.add(states);
        context.count("rowsBypassed", rows.rowCount());
        rowsToBypass -= rows.rowCount();
        return true;
    }

    private boolean tryAdd(Block rows) {
        long directRows = table.directRows();
        long risingRows = table.risingRows();
        if (!table.tryAddRows(rows)) {
            return false;
        }
        context.count("rowsGroupedDirectly", table.directRows() - directRows);
        if (table.risingRows() > risingRows) {
            context.count("rowsGroupedInOrder", rows.rowCount());
        }
        rowsInTable += rows.rowCount();
        if (table.isFull()) {
            context.count("tablesFlushed", 1);
            boolean pays = rowsInTable < MIN_REDUCTION * table.size();
            rowsToBypass = FastPath.BYPASS_GROUP_TABLE.isTaken(context.task(), pays) ? thresholds.patienceRows() : 0;
            rowsInTable = 0;
        }
        return true;
    }
}
