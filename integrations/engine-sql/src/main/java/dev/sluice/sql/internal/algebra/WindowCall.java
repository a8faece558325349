package dev.sluice.sql.internal.algebra;

import dev.sluice.expression.WindowFrame;
import java.util.function.UnaryOperator;

/** A function over a frame: an aggregate or, with just a name and arguments, a ranking or value function. */
public record WindowCall(AggregateCall function, boolean aggregates, WindowFrame frame) {
    WindowCall map(UnaryOperator<Scalar> rule) {
        return new WindowCall(function.map(rule), aggregates, frame);
    }
}
