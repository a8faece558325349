package dev.sluice.internal.loop;

import java.util.List;

/**
 * All that the source of a loop depends on. Immutable.
 *
 * @param grouped whether rows have groups; if not, the totals are kept in variables
 */
record Shape(List<Program.Instruction> instructions, List<Program.Total> totals, List<Input> inputs, boolean grouped) {
    /**
     * How a vector is held.
     *
     * @param isFloat whether its values are single-precision, and must be widened
     * @param positions the first input that has the same positions, or {@link #DENSE} if each row is its own
     */
    record Input(int width, boolean isFloat, boolean nullable, int positions) {
        static final int DENSE = -1;
    }

    /** Asked for every batch, so it avoids a record's own equality, which is slow until the JIT has compiled it. */
    boolean serves(List<Input> others, boolean othersGrouped) {
        boolean same = grouped == othersGrouped;
        for (int i = 0; same && i < inputs.size(); i++) {
            Input mine = inputs.get(i);
            Input other = others.get(i);
            same = mine.width == other.width && mine.nullable == other.nullable && mine.positions == other.positions;
        }
        return same;
    }
}
