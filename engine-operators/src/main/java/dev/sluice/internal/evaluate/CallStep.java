package dev.sluice.internal.evaluate;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates every argument, and then runs a kernel over them. One thread. */
final class CallStep implements Step {
    private final Term term;
    private final List<Step> arguments;
    private @Nullable Object prepared;

    CallStep(Term term, List<Step> arguments) {
        this.term = term;
        this.arguments = arguments;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        Register[] values = new Register[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = arguments.get(i).evaluate(frame, rows, count);
        }
        Register result = frame.register(term.type(), count);
        for (Register value : values) {
            result.addNulls(value);
        }
        term.kernel().apply(new Invocation(this, term, frame, values, result, count));
        for (Register value : values) {
            result.share(value);
            value.close();
        }
        return result;
    }

    Object prepared(Supplier<?> maker) {
        if (prepared == null) {
            prepared = maker.get();
        }
        return prepared;
    }
}
