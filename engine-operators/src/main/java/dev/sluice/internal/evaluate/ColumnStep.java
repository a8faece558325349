package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;

/** Reads a column of the input. */
record ColumnStep(int channel) implements Step {
    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        return frame.load(frame.column(channel), rows, count);
    }

    @Override
    public Vector vector(Frame frame, int[] rows, int count) {
        return new Selection(rows, count).applyTo(frame.column(channel));
    }
}
