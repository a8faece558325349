package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.Rows;
import dev.sluice.type.Type;
import java.util.List;

/** Evaluates each value of a CASE for the rows that chose it, and no others. */
final class CaseStep implements Step {
    private final Type type;
    private final List<Step> arguments;

    /** The arguments are as {@link Term.Form#CASE} has them. */
    CaseStep(Type type, List<Step> arguments) {
        this.type = type;
        this.arguments = arguments;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        Register result = frame.register(type, count);
        int last = arguments.size() - 1;
        try (Undecided open = frame.undecided(rows, count)) {
            for (int i = 0; i < last && open.count() > 0; i += 2) {
                int taken;
                try (Register condition = arguments.get(i).evaluate(frame, open.rows(), open.count())) {
                    taken = open.take(condition, true);
                }
                fill(frame, result, arguments.get(i + 1), open.takenRows(), open.takenSlots(), taken);
            }
            fill(frame, result, arguments.get(last), open.rows(), open.slots(), open.count());
        }
        return result;
    }

    private static void fill(Frame frame, Register result, Step value, int[] rows, int[] slots, int count) {
        if (count > 0) {
            try (Register values = value.evaluate(frame, rows, count)) {
                result.copy(values, Rows.all(count), slots, count);
            }
        }
    }
}
