package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.ConstantVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import org.jspecify.annotations.Nullable;

/**
 * One value for every row. A resident constant fills its register once and lends it to every batch, so kernels need
 * no second loop for constant arguments. One thread.
 */
final class ConstantStep implements Step {
    private final Term constant;
    private final boolean resident;
    private @Nullable Vector value;
    private @Nullable Register filled;

    ConstantStep(Term constant, boolean resident) {
        this.constant = constant;
        this.resident = resident;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        if (!resident) {
            return frame.load(value(frame), rows, count);
        }
        if (filled == null || filled.size() < count) {
            if (filled != null) {
                filled.close();
            }
            filled = frame.load(value(frame), rows, count);
        }
        return filled.retain();
    }

    @Override
    public Vector vector(Frame frame, int[] rows, int count) {
        return new ConstantVector(value(frame).base().retain(), count);
    }

    @Override
    public void release() {
        if (value != null) {
            value.close();
            value = null;
        }
        if (filled != null) {
            filled.close();
            filled = null;
        }
    }

    private Vector value(Frame frame) {
        if (value == null) {
            value = Vectors.constant(frame.pool(), constant.type(), constant.value(), 1);
        }
        return value;
    }
}
