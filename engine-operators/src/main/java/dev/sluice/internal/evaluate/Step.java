package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.Vector;

/** A term, compiled for one driver. It allocates nothing until it is first evaluated. One thread. */
interface Step {
    /** The values of the first {@code count} of {@code rows}, at least one. The caller closes the register. */
    Register evaluate(Frame frame, int[] rows, int count);

    /** The same values, as a vector that the caller closes. It may keep {@code rows}. */
    default Vector vector(Frame frame, int[] rows, int count) {
        try (Register values = evaluate(frame, rows, count)) {
            return values.toVector(frame.pool(), count);
        }
    }

    /** Frees this step's pool memory, but not that of its arguments. */
    default void release() {}
}
