package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.Rows;
import dev.sluice.type.Type;
import java.util.List;

/** Evaluates each alternative for the rows that are still null. */
final class CoalesceStep implements Step {
    private final Type type;
    private final List<Step> alternatives;

    CoalesceStep(Type type, List<Step> alternatives) {
        this.type = type;
        this.alternatives = alternatives;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        Register result = frame.register(type, count);
        try (Undecided open = frame.undecided(rows, count)) {
            for (int i = 0; i < alternatives.size() && open.count() > 0; i++) {
                try (Register values = alternatives.get(i).evaluate(frame, open.rows(), open.count())) {
                    result.copy(values, Rows.all(open.count()), open.slots(), open.count());
                    open.keepNulls(values);
                }
            }
        }
        return result;
    }
}
