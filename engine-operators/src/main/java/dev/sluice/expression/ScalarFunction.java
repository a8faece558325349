package dev.sluice.expression;

import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Column;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.function.UserKernels;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function of your own. It is a value: nothing is registered, and its name is only for labels and errors. Immutable.
 *
 * <p>Several drivers may call its code at once, which must not block. Unless it is {@link #nondeterministic}, the
 * engine may call it once for many equal arguments. A lambda is not called for a row with a null argument, whose result
 * is null. What the code throws fails the task with {@code FUNCTION_FAILED}.
 */
public final class ScalarFunction {
    private final String name;
    private final Definition definition;
    private final boolean deterministic;

    /** A function of three values. Several drivers may call it at once. */
    @FunctionalInterface
    public interface Ternary<A, B, C> {
        @Nullable
        Object apply(A first, B second, C third);
    }

    private record Lent(int rowCount, List<Column> arguments, MemoryPool memory, TaskContext task)
            implements BatchFunction.Input {
        @Override
        public Column argument(int index) {
            return arguments.get(index);
        }
    }

    private ScalarFunction(String name, Definition definition, boolean deterministic) {
        this.deterministic = deterministic;
        this.name = name;
        this.definition = definition;
    }

    /** From a lambda whose values are of the classes that {@link Type.Kind} lists. It may return null. */
    public static <A> ScalarFunction of(
            String name, Type argument, Type result, Function<A, ? extends @Nullable Object> function) {
        requireNonNull(function, "function");
        return define(name, List.of(argument), result, UserKernels.ofValues(values -> function.apply(at(values, 0))));
    }

    /** As {@link #of(String, Type, Type, Function)}, for two arguments. */
    public static <A, B> ScalarFunction of(
            String name, Type first, Type second, Type result, BiFunction<A, B, ? extends @Nullable Object> function) {
        requireNonNull(function, "function");
        return define(
                name,
                List.of(first, second),
                result,
                UserKernels.ofValues(values -> function.apply(at(values, 0), at(values, 1))));
    }

    /** As {@link #of(String, Type, Type, Function)}, for three arguments. */
    public static <A, B, C> ScalarFunction of(
            String name, Type first, Type second, Type third, Type result, Ternary<A, B, C> function) {
        requireNonNull(function, "function");
        return define(
                name,
                List.of(first, second, third),
                result,
                UserKernels.ofValues(values -> function.apply(at(values, 0), at(values, 1), at(values, 2))));
    }

    /** From BIGINT to BIGINT, without boxing. */
    public static ScalarFunction ofLong(String name, LongUnaryOperator function) {
        requireNonNull(function, "function");
        return define(
                name,
                List.of(Type.BIGINT),
                Type.BIGINT,
                UserKernels.ofLongs((value, same) -> function.applyAsLong(value)));
    }

    /** From two BIGINTs to BIGINT, without boxing. */
    public static ScalarFunction ofLongs(String name, LongBinaryOperator function) {
        return define(
                name,
                List.of(Type.BIGINT, Type.BIGINT),
                Type.BIGINT,
                UserKernels.ofLongs(requireNonNull(function, "function")));
    }

    /** From DOUBLE to DOUBLE, without boxing. */
    public static ScalarFunction ofDouble(String name, DoubleUnaryOperator function) {
        requireNonNull(function, "function");
        return define(
                name,
                List.of(Type.DOUBLE),
                Type.DOUBLE,
                UserKernels.ofDoubles((value, same) -> function.applyAsDouble(value)));
    }

    /** From two DOUBLEs to DOUBLE, without boxing. */
    public static ScalarFunction ofDoubles(String name, DoubleBinaryOperator function) {
        return define(
                name,
                List.of(Type.DOUBLE, Type.DOUBLE),
                Type.DOUBLE,
                UserKernels.ofDoubles(requireNonNull(function, "function")));
    }

    /** From code that takes and gives whole columns. */
    public static ScalarFunction ofBatch(String name, List<Type> arguments, Type result, BatchFunction function) {
        requireNonNull(function, "function");
        return define(
                name,
                List.copyOf(arguments),
                result,
                UserKernels.ofColumns(
                        (call, columns) -> function.apply(new Lent(call.count(), columns, call.pool(), call.task()))));
    }

    /** The same function, which is called anew for each row and each use. */
    public ScalarFunction nondeterministic() {
        return new ScalarFunction(name, definition.nondeterministic(), false);
    }

    /** False once it is marked {@link #nondeterministic}. */
    public boolean isDeterministic() {
        return deterministic;
    }

    /** This function of some expressions or Java values. Numbers are widened to the declared types. */
    public Expression call(@Nullable Object... arguments) {
        return Expression.callOwn(name, definition, arguments);
    }

    @Override
    public String toString() {
        return name;
    }

    private static ScalarFunction define(String name, List<Type> arguments, Type result, Kernel kernel) {
        return new ScalarFunction(
                requireNonNull(name, "name"),
                UserKernels.define(name, arguments, requireNonNull(result, "result"), kernel),
                true);
    }

    // A lambda that declares the wrong class fails on its first call, with an error that names both classes.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T> T at(Object[] values, int index) {
        return (T) values[index];
    }
}
