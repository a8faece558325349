package dev.sluice.expression;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value computed from the columns of one row. Wherever a method takes an {@code Object}, that is another expression
 * or a Java value, which stands for its {@link #literal(Object) literal}. Names and types are checked by the plan
 * builder call that is given the expression. Immutable.
 */
public final class Expression {
    /** The engine reads it by name, through {@code Trees}. */
    private final Syntax syntax;

    private final @Nullable String alias;

    private Expression(Syntax syntax, @Nullable String alias) {
        this.syntax = syntax;
        this.alias = alias;
    }

    /** The column of that name, which is case-sensitive. */
    public static Expression column(String name) {
        return new Expression(new Syntax.Column(requireNonNull(name, "name")), null);
    }

    /** A constant of the type that its class stands for. A null takes the type of the values beside it. */
    public static Expression literal(@Nullable Object value) {
        return value == null
                ? new Expression(new Syntax.Literal(null, null), null)
                : literal(value, Literals.typeOf(value));
    }

    /** A constant of the given type, which must be able to hold it. */
    public static Expression literal(@Nullable Object value, Type type) {
        return new Expression(new Syntax.Literal(Literals.normalize(value, requireNonNull(type, "type")), type), null);
    }

    /** A constant whose value each task gives in its options. */
    public static Expression parameter(String name, Type type) {
        return new Expression(new Syntax.Parameter(requireNonNull(name, "name"), requireNonNull(type, "type")), null);
    }

    /** A built-in function or operator, by name. */
    public static Expression call(String function, @Nullable Object... arguments) {
        return new Expression(new Syntax.Call(requireNonNull(function, "function"), trees(arguments), null), null);
    }

    static Expression callOwn(String name, Syntax.Callee callee, @Nullable Object... arguments) {
        return new Expression(new Syntax.Call(name, trees(arguments), null, callee), null);
    }

    private static List<Syntax> trees(@Nullable Object... arguments) {
        List<Syntax> trees = new ArrayList<>(arguments.length);
        for (Object argument : arguments) {
            trees.add((argument instanceof Expression expression ? expression : literal(argument)).syntax);
        }
        return trees;
    }

    public Expression plus(@Nullable Object other) {
        return call("plus", this, other);
    }

    public Expression minus(@Nullable Object other) {
        return call("minus", this, other);
    }

    public Expression times(@Nullable Object other) {
        return call("times", this, other);
    }

    /** The quotient; that of two integers is truncated toward zero. */
    public Expression dividedBy(@Nullable Object other) {
        return call("divide", this, other);
    }

    /** The remainder, which has the sign of this value. */
    public Expression modulo(@Nullable Object other) {
        return call("modulo", this, other);
    }

    public Expression negate() {
        return call("negate", this);
    }

    public Expression eq(@Nullable Object other) {
        return call("eq", this, other);
    }

    public Expression ne(@Nullable Object other) {
        return call("ne", this, other);
    }

    public Expression lt(@Nullable Object other) {
        return call("lt", this, other);
    }

    public Expression le(@Nullable Object other) {
        return call("le", this, other);
    }

    public Expression gt(@Nullable Object other) {
        return call("gt", this, other);
    }

    public Expression ge(@Nullable Object other) {
        return call("ge", this, other);
    }

    /** Whether this lies between two bounds, both included. */
    public Expression between(@Nullable Object low, @Nullable Object high) {
        return ge(low).and(le(high));
    }

    /** Whether this equals one of the values; null, and not false, if it equals none but one of them is null. */
    public Expression in(@Nullable Object... values) {
        return in(Arrays.asList(values));
    }

    /** As {@link #in(Object...)}. Nothing is in an empty collection, not even null. */
    public Expression in(Collection<? extends @Nullable Object> values) {
        List<@Nullable Object> arguments = new ArrayList<>(values);
        arguments.add(0, this);
        return call("in", arguments.toArray());
    }

    /** In the pattern, {@code %} is any characters, {@code _} is one, and a backslash makes the next one plain. */
    public Expression like(@Nullable Object pattern) {
        return call("like", this, pattern);
    }

    /** As {@link #like}, ignoring case. */
    public Expression ilike(@Nullable Object pattern) {
        return call("ilike", this, pattern);
    }

    /** The {@code ||} operator: the two strings joined, or null if either is. */
    public Expression append(@Nullable Object other) {
        return call("append", this, other);
    }

    /** As {@link #ne}, but null is a value like any other, so the result is never null. */
    public Expression isDistinctFrom(@Nullable Object other) {
        return call("is_distinct_from", this, other);
    }

    /** As {@link #eq}, but null is a value like any other, so the result is never null. */
    public Expression isNotDistinctFrom(@Nullable Object other) {
        return call("is_not_distinct_from", this, other);
    }

    public Expression isNull() {
        return call("is_null", this);
    }

    public Expression isNotNull() {
        return call("is_not_null", this);
    }

    /** The other side is not evaluated for rows where this one is false. */
    public Expression and(@Nullable Object other) {
        return call("and", this, other);
    }

    /** The other side is not evaluated for rows where this one is true. */
    public Expression or(@Nullable Object other) {
        return call("or", this, other);
    }

    public Expression not() {
        return call("not", this);
    }

    /** One field of a struct. */
    public Expression field(String name) {
        return call("field", this, name);
    }

    /** The element of a list at a position from 1, or the value of a map for a key; null if there is none. */
    public Expression element(@Nullable Object positionOrKey) {
        return call("element_at", this, positionOrKey);
    }

    /** The value as another type. One that has no counterpart there fails the task. */
    public Expression cast(Type type) {
        return new Expression(new Syntax.Call("cast", List.of(syntax), requireNonNull(type, "type")), null);
    }

    /** As {@link #cast}, but null for a value that the cast refuses. */
    public Expression tryCast(Type type) {
        return new Expression(new Syntax.Call("try_cast", List.of(syntax), requireNonNull(type, "type")), null);
    }

    /** The same value, as a column of the given name. */
    public Expression as(String name) {
        return new Expression(syntax, requireNonNull(name, "name"));
    }

    /** The name of the column that this makes: its alias, or else the name of the column that it is, or its text. */
    public String name() {
        return alias == null ? SyntaxText.full(syntax) : alias;
    }

    /** The text for labels and logs, with a question mark for each literal. */
    @Override
    public String toString() {
        return SyntaxText.redacted(syntax) + (alias == null ? "" : " AS " + alias);
    }
}
