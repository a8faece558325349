package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.FUNCTION_FAILED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.UserAggregate;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A user's function as an aggregate function like any other. What it throws is given its name. Immutable. */
final class UserFunction<S> implements AggregateFunction {
    private final UserAggregate<S> definition;
    private final List<Type> argumentTypes;
    private final String place;

    UserFunction(UserAggregate<S> definition) {
        this.definition = definition;
        this.argumentTypes = List.copyOf(definition.argumentTypes());
        this.place = "the aggregate function " + definition.name();
    }

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        if (!arguments.equals(argumentTypes)) {
            return null;
        }
        Type intermediate = definition.intermediateType();
        BoundFunction.Part part = new BoundFunction.Part(
                RowType.of("state", intermediate),
                memory -> new UserStates<>(memory, this, intermediate),
                this,
                BoundFunction.Part.ALL_ARGUMENTS);
        return new BoundFunction(definition.resultType(), List.of(part), this::finish);
    }

    @Override
    public String takes() {
        return argumentTypes.toString();
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return argumentTypes;
    }

    UserAggregate<S> definition() {
        return definition;
    }

    /** Runs code that calls the definition. */
    void guarded(Runnable calls) {
        try {
            calls.run();
        } catch (Exception e) { // Checked ones too, which code in Scala or Kotlin throws undeclared.
            throw Failures.at(place, FUNCTION_FAILED, e);
        }
    }

    /** A vector of the values that the definition gives. */
    FlatVector vector(Pool pool, Type type, int count, IntFunction<@Nullable Object> value) {
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            guarded(() -> IntStream.range(0, count).forEach(row -> append(builder, value.apply(row))));
            return builder.build();
        }
    }

    /** A value that is not of its declared type is the function's fault, but a lack of memory for it is not. */
    private static void append(VectorBuilder builder, @Nullable Object value) {
        try {
            JavaValues.append(builder, value);
        } catch (SluiceException e) {
            throw e.code() == TYPE_MISMATCH
                    ? new SluiceException(FUNCTION_FAILED, "a value is not of the declared type", e)
                    : e;
        }
    }

    private Vector finish(Pool pool, Type type, List<FlatVector> states) {
        return vector(pool, type, states.get(0).size(), group -> {
            S state = definition.newState();
            Object intermediate = JavaValues.get(states.get(0), group);
            if (intermediate != null) {
                definition.merge(state, intermediate);
            }
            return definition.result(state);
        });
    }
}
