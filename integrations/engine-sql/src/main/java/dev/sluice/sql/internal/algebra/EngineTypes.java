package dev.sluice.sql.internal.algebra;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.expression.WindowFrame;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks the engine what type a call has, by adding it to a plan without rows. So its rules are written nowhere else, and a
 * call that it does not take throws its own error.
 */
public final class EngineTypes {
    private static final Spelling SPELLING = new Spelling(Symbol::name);

    private final Symbols symbols = new Symbols();
    private final List<Symbol> columns = new ArrayList<>();

    private EngineTypes() {}

    /** The type of an aggregate other than {@code grouping}. */
    public static Type of(AggregateCall call) {
        EngineTypes probe = new EngineTypes();
        AggregateCall bare = probe.standIns(call);
        return lastType(probe.noRows().aggregate(List.of(), SPELLING.of(bare).as("result")));
    }

    public static Type of(WindowCall call) {
        EngineTypes probe = new EngineTypes();
        WindowCall bare = new WindowCall(probe.standIns(call.function()), call.aggregates(), WindowFrame.DEFAULT);
        return lastType(
                probe.noRows().window(List.of(), List.of(), SPELLING.of(bare).as("result")));
    }

    /** The type in which values of all these types meet, as in a comparison, a CASE or a UNION. */
    public static Type common(List<Type> types) {
        Symbols symbols = new Symbols();
        return ofCall(
                "coalesce",
                null,
                types.stream()
                        .<Scalar>map(type -> symbols.next("value", type).reference())
                        .toList());
    }

    static Type ofCall(String function, @Nullable ScalarFunction definition, List<Scalar> arguments) {
        EngineTypes probe = new EngineTypes();
        Scalar call = new Scalar.Call(function, definition, probe.standIns(arguments), Type.BOOLEAN);
        return lastType(probe.noRows().project(SPELLING.of(call).as("result")));
    }

    private AggregateCall standIns(AggregateCall call) {
        return new AggregateCall(
                call.function(), call.definition(), standIns(call.arguments()), false, null, List.of());
    }

    /** A literal stays, since its value can decide the type. All else is as good as a column. */
    private List<Scalar> standIns(List<Scalar> arguments) {
        List<Scalar> standIns = new ArrayList<>();
        for (Scalar argument : arguments) {
            if (argument instanceof Scalar.Literal || argument instanceof Scalar.Parameter) {
                standIns.add(argument);
            } else {
                String hint = argument instanceof Scalar.Reference reference
                        ? reference.symbol().name()
                        : "value";
                columns.add(symbols.next(hint.equals("result") ? "value" : hint, argument.type()));
                standIns.add(columns.get(columns.size() - 1).reference());
            }
        }
        return standIns;
    }

    private PlanBuilder noRows() {
        return PlanBuilder.values(Relations.rowType(columns), List.of());
    }

    private static Type lastType(PlanBuilder plan) {
        return plan.outputType().type(plan.outputType().size() - 1);
    }
}
