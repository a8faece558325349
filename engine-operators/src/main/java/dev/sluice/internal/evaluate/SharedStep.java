package dev.sluice.internal.evaluate;

/**
 * A subexpression that occurs more than once. Its values are reused only after some occurrence needed them for every
 * row of the block, so sharing never evaluates a row that a guard excluded.
 */
final class SharedStep implements Step {
    private final Step step;

    SharedStep(Step step) {
        this.step = step;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        Register known = frame.recall(this);
        if (known != null) {
            return frame.coversBlock(rows, count) ? known.retain() : frame.gather(known, rows, count);
        }
        Register values = step.evaluate(frame, rows, count);
        if (frame.coversBlock(rows, count)) {
            frame.remember(this, values);
        }
        return values;
    }
}
