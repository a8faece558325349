package dev.sluice.expression;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call that gives each row a value from the rows of its partition, such as {@code rank()} or a moving sum. Its
 * function and arguments are checked when it is added to a plan. Immutable.
 */
public final class WindowFunction {
    private final Aggregate call;
    private final boolean aggregates;
    private final WindowFrame frame;

    private WindowFunction(Aggregate call, boolean aggregates, WindowFrame frame) {
        this.call = Objects.requireNonNull(call, "aggregate");
        this.aggregates = aggregates;
        this.frame = Objects.requireNonNull(frame, "frame");
    }

    /** Calls a ranking or value function by name, such as {@code lag}. An offset or a count is an integer literal. */
    public static WindowFunction call(String function, Expression... arguments) {
        String listed = Arrays.stream(arguments).map(Expression::name).collect(Collectors.joining(", "));
        Aggregate call = Aggregate.call(function, arguments).as(function + "(" + listed + ")");
        return new WindowFunction(call, false, WindowFrame.DEFAULT);
    }

    /** An aggregate of each row's frame, under the aggregate's name. */
    public static WindowFunction of(Aggregate aggregate) {
        return new WindowFunction(aggregate, true, WindowFrame.DEFAULT);
    }

    /** The same call, over another frame. The ranking functions, {@code lag} and {@code lead} take no notice of it. */
    public WindowFunction over(WindowFrame otherFrame) {
        return new WindowFunction(call, aggregates, otherFrame);
    }

    /** The same call, with a name for its output column. */
    public WindowFunction as(String name) {
        return new WindowFunction(call.as(name), aggregates, frame);
    }

    /** The function's name. */
    public String function() {
        return call.function();
    }

    public List<Expression> arguments() {
        return call.arguments();
    }

    /** What was given to {@link #of}; null for a ranking or value function. */
    public @Nullable Aggregate aggregate() {
        return aggregates ? call : null;
    }

    public WindowFrame frame() {
        return frame;
    }

    /** The name of the output column: the one given to {@link #as}, or else the text of the call. */
    public String name() {
        return call.name();
    }

    @Override
    public String toString() {
        String listed = arguments().stream().map(Expression::toString).collect(Collectors.joining(", "));
        String text = aggregates ? call.toString() : function() + "(" + listed + ")";
        return text
                + (aggregates || text.equals(name()) ? "" : " as " + name())
                + (frame.equals(WindowFrame.DEFAULT) ? "" : " over " + frame);
    }
}
