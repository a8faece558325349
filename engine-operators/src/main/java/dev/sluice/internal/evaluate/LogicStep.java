package dev.sluice.internal.evaluate;

import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;

/** A three-valued AND or OR. A row leaves as soon as one operand has the value that decides it. */
final class LogicStep implements Step {
    private final boolean decisive;
    private final List<Step> operands;

    /** The decisive value is false for AND, and true for OR. */
    LogicStep(boolean decisive, List<Step> operands) {
        this.decisive = decisive;
        this.operands = operands;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        Register result = frame.register(Type.BOOLEAN, count);
        Arrays.fill(result.longs(), 0, count, decisive ? 0 : 1);
        try (Undecided open = frame.undecided(rows, count)) {
            for (int i = 0; i < operands.size() && open.count() > 0; i++) {
                try (Register operand = operands.get(i).evaluate(frame, open.rows(), open.count())) {
                    markUnknown(result, operand, open);
                    decide(result, open.take(operand, decisive), open.takenSlots());
                }
            }
        }
        return result;
    }

    private static void markUnknown(Register result, Register operand, Undecided open) {
        boolean[] nulls = operand.nulls();
        if (nulls != null) {
            boolean[] unknown = result.allowNulls();
            int[] slots = open.slots();
            for (int i = 0; i < open.count(); i++) {
                unknown[slots[i]] |= nulls[i];
            }
        }
    }

    private void decide(Register result, int count, int[] slots) {
        long[] values = result.longs();
        long value = decisive ? 1 : 0;
        for (int i = 0; i < count; i++) {
            values[slots[i]] = value;
        }
        boolean[] unknown = result.nulls();
        for (int i = 0; unknown != null && i < count; i++) {
            unknown[slots[i]] = false;
        }
    }
}
