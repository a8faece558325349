package dev.sluice.internal.window;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.operator.BlockSlicer;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the window functions' columns to rows that come in the order of {@link Window#arrange}. */
final class WindowOperator extends BlockOperator {
    private final RowType outputType;
    private final int[] keptChannels;
    private final List<WindowCall> calls;
    private final Pager pager;
    private final SegmentBuffer buffer;
    private final BlockSlicer output;

    // The functions over the present segment, the batch of it that they are at, and their values for that so far.
    private final List<WindowColumn> columns = new ArrayList<>();
    private final Places batch = new Places();
    private final List<Vector> values = new ArrayList<>();

    /** The output is some columns of the input, and then one for each call, of which there is at least one. */
    WindowOperator(
            OperatorContext context, RowType inputType, Window window, List<WindowCall> calls, RowType outputType) {
        super(context);
        this.outputType = outputType;
        this.keptChannels = outputType.names().stream()
                .limit(outputType.size() - calls.size())
                .mapToInt(inputType::indexOf)
                .toArray();
        this.calls = calls;
        this.pager = new Pager(context);
        this.buffer = new SegmentBuffer(pager, inputType, window, calls.stream().anyMatch(WindowCall::readsPeers));
        this.output = new BlockSlicer(context.task());
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (output.isEmpty()) {
            work();
        }
        return output.isEmpty() ? null : output.next();
    }

    @Override
    public boolean isFinished() {
        return inputEnded() && buffer.isEmpty() && output.isEmpty();
    }

    @Override
    protected void release() {
        output.close();
        values.forEach(Vector::close);
        columns.forEach(WindowColumn::close);
        buffer.close();
    }

    @Override
    protected long bytesToSpill() {
        long bytes = pager.bytesToSpill();
        for (WindowColumn column : columns) {
            bytes += column.bytesToSpill();
        }
        return bytes;
    }

    @Override
    protected boolean spillStep() {
        return columns.stream().anyMatch(WindowColumn::spillStep) || pager.spillStep();
    }

    private void work() {
        Segment segment = buffer.segment();
        Block waiting = input();
        if (segment != null) {
            evaluate(segment);
            context.reportProgress();
        } else if (waiting != null) {
            if (buffer.offer(waiting)) {
                takeInput().close();
            }
        } else if (inputEnded() && !buffer.isEmpty()) {
            buffer.endSegment();
            context.reportProgress();
        }
    }

    /** Takes one step of one function, so that a call is no longer for there being many. */
    private void evaluate(Segment segment) {
        if (columns.isEmpty()) {
            calls.forEach(call -> columns.add(call.factory().apply(segment)));
            startBatch(segment, 0);
        }
        Vector next = columns.get(values.size()).evaluate(batch);
        if (next != null) {
            values.add(next);
        }
        if (values.size() == columns.size()) {
            endBatch(segment);
        }
    }

    /** A batch lies in one page, so that its input columns need no copy. */
    private void startBatch(Segment segment, int first) {
        batch.moveTo(
                segment,
                first,
                Math.min(segment.rows().leftInPage(first), context.task().batchRows()));
        for (WindowColumn column : columns) {
            batch.count = column.rowsAtOnce(batch);
        }
    }

    private void endBatch(Segment segment) {
        output.set(outputOf(segment.rows()));
        values.forEach(Vector::close);
        values.clear();
        if (batch.first + batch.count < segment.rowCount()) {
            startBatch(segment, batch.first + batch.count);
        } else {
            columns.forEach(WindowColumn::close);
            columns.clear();
            buffer.dropSegment();
        }
    }

    private Block outputOf(PagedRows rows) {
        int kept = keptChannels.length;
        int offset = kept == 0 ? 0 : batch.first - rows.column(keptChannels[0]).pageOf(batch.first).first;
        Selection inPage =
                new Selection(offset == 0 ? Rows.all(batch.count) : Rows.range(offset, batch.count), batch.count);
        return Block.make(
                outputType,
                batch.count,
                channel -> channel < kept
                        ? inPage.applyTo(rows.column(keptChannels[channel])
                                .pageOf(batch.first)
                                .values())
                        : values.get(channel - kept).retain());
    }
}
